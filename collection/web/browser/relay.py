"""Answers the requests of one tab through the web client, each hop of a redirect by itself.

Playwright's own routing sees only the first hop, and grants every cross-origin read. Answering
the DevTools protocol's paused requests leaves redirects, cookies and CORS to the browser.
"""

import asyncio
from base64 import b64decode, b64encode
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from playwright.async_api import CDPSession, Error

from collection.models.secret_headers import SecretHeaders, web_origin
from collection.web.client import PAGE, PAGE_RESOURCE, WebClient, checked
from collection.web.download import MEGABYTE, Download
from collection.web.errors import FetchError, RunEndedError, UnusableError
from collection.web.exchange import REDIRECTS, Request
from collection.web.threads import in_thread

MAX_REQUESTS = 500  # for each page, or each press of "load more"
PARALLEL_REQUESTS = 8
CACHE_BYTES = 20 * MEGABYTE

_CACHED_TYPES = {"Script", "Stylesheet"}
_NEEDED_TYPES = {*_CACHED_TYPES, "XHR", "Fetch", "Preflight", "Other"}  # workers' are "Other"
_READING_METHODS = {"GET", "HEAD", "OPTIONS", "POST"}  # GraphQL reads by POST
# The body is handed over whole and decoded, and never as a file to save.
_DROPPED_HEADERS = {
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "content-disposition",
}


class Relay:
    def __init__(self, web: WebClient, secrets: SecretHeaders) -> None:
        self.running = 0
        self.is_muted = False  # its page has been read, and needs nothing more
        self._web, self._secrets = web, secrets
        self._slots = asyncio.Semaphore(PARALLEL_REQUESTS)
        self._cache: dict[str, Download] = {}
        self._first_answer: Download | None = None
        self._page_origin = ""
        self._live_origins: set[str] = set()
        self.reset_limits()

    async def attach(self, session: CDPSession) -> None:
        self._session = session
        self._main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Fetch.requestPaused", self._on_request)
        await session.send("Fetch.enable")

    def expect(self, page: Download) -> None:
        """The page has been downloaded already, so going there asks for nothing."""
        self._first_answer, self._live_origins = page, set()
        self.is_muted = False

    def reset_limits(self) -> None:
        self.page_error: FetchError | None = None
        self._transient_errors: dict[str, FetchError] = {}
        self._requests = self._bytes = 0

    def transient_error(self, *, of_any_origin: bool) -> FetchError | None:
        """Why content may be missing for now. An origin that never answered may be a tracker's."""
        errors = self._transient_errors
        origins = (origin for origin in errors if of_any_origin or origin in self._live_origins)
        return next((errors[origin] for origin in origins), None)

    async def _on_request(self, event: dict[str, Any]) -> None:
        self.running += 1
        try:
            answer = await self._answer(event)
            command = "Fetch.fulfillRequest" if answer else "Fetch.failRequest"
            details = _fulfilment(answer) if answer else {"errorReason": "Aborted"}
            with suppress(Error):  # the page has moved on
                await self._session.send(command, {"requestId": event["requestId"], **details})
        finally:
            self.running -= 1

    async def _answer(self, event: dict[str, Any]) -> Download | None:
        request, kind = _request(event["request"]), event["resourceType"]
        is_page = kind == "Document" and event["frameId"] == self._main_frame
        is_needed = (is_page or kind in _NEEDED_TYPES) and request.method in _READING_METHODS
        if self.is_muted or not is_needed or not request.url.startswith(("http://", "https://")):
            return None
        try:
            return await (self._page(request) if is_page else self._resource(request, kind))
        except FetchError as error:
            if is_page:
                self.page_error = error
        except RunEndedError:
            pass
        return None

    async def _page(self, request: Request) -> Download:
        page, self._first_answer = self._first_answer, None
        page = page or await self._fetch(request, is_page=True)
        if page.status not in REDIRECTS:
            self._page_origin = web_origin(checked(page).url)
            self._live_origins.add(self._page_origin)
        return page

    async def _resource(self, request: Request, kind: str) -> Download:
        origin = web_origin(request.url)
        key = f"{self._page_origin} {request.url}" if kind in _CACHED_TYPES else ""
        answer = self._cache.get(key)
        try:
            answer = answer or await self._fetch(request, is_page=False)
            self._live_origins.add(origin)
            if answer.status not in REDIRECTS:
                checked(answer)
        except FetchError as error:
            if not error.permanent:
                self._transient_errors.setdefault(origin, error)
            if answer is None:
                raise
            return answer  # the page's script may expect this status
        cached_bytes = sum(each.body.size for each in self._cache.values())
        if key and cached_bytes + answer.body.size <= CACHE_BYTES:
            self._cache[key] = answer
        return answer

    async def _fetch(self, request: Request, *, is_page: bool) -> Download:
        policy = PAGE if is_page else PAGE_RESOURCE
        secrets = self._secrets if self._may_log_in(request, is_page) else SecretHeaders()
        self._requests += 1
        self._check_limits()
        async with self._slots:
            self._check_limits()
            answer = await asyncio.wrap_future(in_thread(self._web.relay, request, policy, secrets))
        self._bytes += answer.body.size
        return answer

    def _may_log_in(self, request: Request, is_page: bool) -> bool:
        """Another site's page must not be able to act with the source's login."""
        sender = request.headers.get("Origin") or (request.url if is_page else self._page_origin)
        return web_origin(sender) == self._secrets.origin

    def _check_limits(self) -> None:
        megabytes = settings.GLEANERY_MAX_DOWNLOAD_MB
        if self._requests > MAX_REQUESTS or self._bytes > megabytes * MEGABYTE:
            self.page_error = UnusableError(
                f"The page asks for more than {MAX_REQUESTS} files or {megabytes} MB."
            )
            raise self.page_error


def _request(paused: dict[str, Any]) -> Request:
    body = b"".join(b64decode(part.get("bytes", "")) for part in paused.get("postDataEntries", ()))
    return Request(paused["url"], paused["headers"], paused["method"], body or None)


def _fulfilment(answer: Download) -> dict[str, Any]:
    headers = b"\0".join(
        f"{name}: {value}".encode("latin-1", errors="replace")
        for name, value in answer.headers.items()
        if name.lower() not in _DROPPED_HEADERS
    )
    return {
        "responseCode": answer.status,
        "responsePhrase": HTTPStatus.OK.phrase,  # required for statuses that Chromium does not know
        "binaryResponseHeaders": b64encode(headers).decode(),
        "body": b64encode(answer.body.getvalue()).decode(),
    }
