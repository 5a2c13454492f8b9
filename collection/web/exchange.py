"""One request and its response, within limits of size and time."""

import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from http import HTTPStatus

import requests
import urllib3
from django.conf import settings
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar

from collection.web.download import MEGABYTE, Body, Download
from collection.web.errors import FetchError, MediaError, RefusedError, UnusableError
from processing.network.deadline import deadline
from processing.network.errors import InvalidAddressError, NetworkError, PrivateAddressError
from processing.network.transport import BROKE_OFF, Transport, plain_errors

REDIRECTS = {301, 302, 303, 307, 308}
ERROR_BODY_BYTES = 64 * 1024

_MEDIA = re.compile(
    r"(?:audio|video|image|font)/[\w.+-]+|application/(?:g?zip|ogg|x-tar|epub|vnd\.(?:android|openxml))"
)
_CHUNK_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True)
class RequestPolicy:
    """What a request is for, which sets its limits and whether robots.txt binds it."""

    accept: str
    obeys_robots: bool = True
    is_paced: bool = True
    size_share: float = 1  # of GLEANERY_MAX_DOWNLOAD_MB
    patience: int = 1  # times GLEANERY_FETCH_TIMEOUT
    truncates: bool = False  # a longer body is cut, not refused
    accepts_gzip_files: bool = False  # as sitemaps may be
    at_arxiv_pace: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(repr=False)
    method: str = "GET"
    body: bytes | None = None


class Exchange:
    """The requests of one redirect chain, which share their cookies and their time."""

    def __init__(self, transport: Transport, policy: RequestPolicy) -> None:
        self._transport = transport
        self._policy = policy
        self._cookies = RequestsCookieJar()
        self._time_allowed: float = settings.GLEANERY_FETCH_TIMEOUT * policy.patience
        self._time_used = 0.0

    def send(self, request: Request) -> Download:
        started = time.monotonic()
        deadline.set(started + self._time_allowed - self._time_used)
        try:
            with (
                plain_errors(self._time_allowed),
                closing(self._transport.open(self._prepare(request))) as response,
            ):
                body = self._read(response)
                return Download(request.url, response.status_code, response.raw.headers, body)
        except PrivateAddressError as error:
            raise RefusedError(str(error)) from None
        except InvalidAddressError as error:
            raise UnusableError(str(error)) from None
        except NetworkError as error:
            raise FetchError(str(error)) from None
        finally:
            self._time_used += time.monotonic() - started

    def _prepare(self, request: Request) -> requests.PreparedRequest:
        prepared = requests.PreparedRequest()
        prepared.prepare_method(request.method)
        prepared.prepare_url(request.url, None)
        prepared.prepare_headers(request.headers)
        prepared.prepare_body(request.body, None)
        if self._cookies:
            entered = prepared.headers.pop("Cookie", None)
            prepared.prepare_cookies(self._cookies)
            if both := "; ".join(filter(None, [entered, prepared.headers.get("Cookie")])):
                prepared.headers["Cookie"] = both
        return prepared

    def _read(self, response: requests.Response) -> Body:
        body = Body()
        if response.status_code in REDIRECTS:
            extract_cookies_to_jar(self._cookies, response.request, response.raw)  # type: ignore[no-untyped-call]
            return body  # unread, so it cannot be a bomb
        media_type = response.headers.get("Content-Type", "").lower()
        failed = response.status_code >= HTTPStatus.BAD_REQUEST
        is_media = "gzip" not in media_type or not self._policy.accepts_gzip_files
        if not failed and is_media and (media := _MEDIA.match(media_type)):
            raise MediaError(media[0])
        is_pdf = "pdf" in media_type
        limit = settings.GLEANERY_MAX_DOWNLOAD_MB * MEGABYTE * (is_pdf or self._policy.size_share)
        if is_pdf and self._policy.patience == 1:  # a link to an article turned out to be one
            deadline.set(deadline.get() + 3 * self._time_allowed)
            self._time_allowed *= 4
        for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=True):
            body.write(chunk)
            if body.size > (ERROR_BODY_BYTES if failed else limit):
                if failed or self._policy.truncates:
                    break
                raise UnusableError(
                    f"The document is larger than the limit of {limit / MEGABYTE:g} MB, "
                    "which GLEANERY_MAX_DOWNLOAD_MB sets."
                )
        if _ends_in_mid_stream(response.raw) and not (failed or self._policy.truncates):
            raise FetchError(BROKE_OFF)
        return body


def _ends_in_mid_stream(raw: urllib3.HTTPResponse) -> bool:
    """Without a stated length, only gzip's own end shows a cut, and urllib3 does not look."""
    inflater = getattr(raw._decoder, "_obj", None)
    is_unframed = not raw.chunked and raw.length_remaining is None
    return is_unframed and getattr(inflater, "eof", True) is False
