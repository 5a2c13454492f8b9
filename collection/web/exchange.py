"""One request and its response, within limits of size and time."""

import re
import time
from contextlib import closing
from dataclasses import dataclass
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
    size_share: float = 1  # of GLEANERY_MAX_DOWNLOAD_MB
    patience: int = 1  # times GLEANERY_FETCH_TIMEOUT
    truncates: bool = False  # a longer body is cut, not refused
    at_arxiv_pace: bool = False


class Exchange:
    """The requests of one redirect chain, which share their cookies and their time."""

    def __init__(self, transport: Transport, policy: RequestPolicy) -> None:
        self._transport = transport
        self._policy = policy
        self._cookies = RequestsCookieJar()
        self._time_allowed: float = settings.GLEANERY_FETCH_TIMEOUT * policy.patience
        self._time_used = 0.0

    def get(self, url: str, headers: dict[str, str]) -> Download:
        started = time.monotonic()
        deadline.set(started + self._time_allowed - self._time_used)
        try:
            with (
                plain_errors(self._time_allowed),
                closing(self._transport.open(self._prepare(url, headers))) as response,
            ):
                return Download(url, response.status_code, response.headers, self._read(response))
        except PrivateAddressError as error:
            raise RefusedError(str(error)) from None
        except InvalidAddressError as error:
            raise UnusableError(str(error)) from None
        except NetworkError as error:
            raise FetchError(str(error)) from None
        finally:
            self._time_used += time.monotonic() - started

    def _prepare(self, url: str, headers: dict[str, str]) -> requests.PreparedRequest:
        request = requests.PreparedRequest()
        request.prepare_method("GET")
        request.prepare_url(url, None)
        request.prepare_headers(headers)
        if self._cookies:
            entered = request.headers.pop("Cookie", None)
            request.prepare_cookies(self._cookies)
            if both := "; ".join(filter(None, [entered, request.headers.get("Cookie")])):
                request.headers["Cookie"] = both
        return request

    def _read(self, response: requests.Response) -> Body:
        body = Body()
        if response.status_code in REDIRECTS:
            extract_cookies_to_jar(self._cookies, response.request, response.raw)  # type: ignore[no-untyped-call]
            return body  # unread, so it cannot be a bomb
        media_type = response.headers.get("Content-Type", "").lower()
        failed = response.status_code >= HTTPStatus.BAD_REQUEST
        if not failed and (media := _MEDIA.match(media_type)):
            raise MediaError(media[0])
        is_pdf = "pdf" in media_type
        limit = settings.GLEANERY_MAX_DOWNLOAD_MB * MEGABYTE * (is_pdf or self._policy.size_share)
        if is_pdf and self._policy.patience == 1:  # a link to an article turned out to be one
            deadline.set(deadline.get() + 3 * self._time_allowed)
            self._time_allowed *= 4
        for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=True):
            body.append(chunk)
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
