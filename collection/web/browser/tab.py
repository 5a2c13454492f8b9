"""One tab with a profile of its own. Its methods run on the browser's event loop."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self

from django.conf import settings
from playwright.async_api import Error, Page, Request

from collection.web.browser.chromium import Chromium
from collection.web.browser.relay import Relay
from collection.web.client import PAGE
from collection.web.download import MEGABYTE, Body, Download
from collection.web.errors import UnusableError
from processing.text.links import absolute_url

LONGEST_SETTLING = 10  # seconds; a request that the server holds open never ends
REPEATS_OF_A_POLL = 3
UNREAD_ANSWER_SECONDS = 0.5  # an answer that no script reads never counts as finished
_TICK = 0.01
_SCRIPT = Path(__file__).with_name("page.js")


class Tab:
    _changes: int  # to the DOM, at the last snapshot
    _largest: int  # of the snapshots
    _active_at: float

    def __init__(self, page: Page, relay: Relay) -> None:
        self.relay = relay
        self._page = page
        self._unfinished: set[Request] = set()
        self._asked: Counter[str] = Counter()
        self._start_over()
        page.on("request", self._on_request)
        page.on("requestfinished", lambda request: self._unfinished.discard(request))
        page.on("requestfailed", lambda request: self._unfinished.discard(request))
        page.context.on("page", _close)  # pop-ups

    @classmethod
    async def create(cls, chromium: Chromium, relay: Relay) -> Self:
        profile = await chromium.new_profile()
        await profile.add_init_script(path=_SCRIPT)
        page = await profile.new_page()
        await relay.attach(await profile.new_cdp_session(page))
        return cls(page, relay)

    @property
    def url(self) -> str:
        return self._page.url

    async def ping(self) -> None:
        await self._page.evaluate("0")

    async def show(self, download: Download) -> None:
        if "#" in download.url:  # or the page before could stay, and only change its route
            await self._page.goto("about:blank", timeout=0)
        self._start_over()
        self.relay.expect(download)
        await self._page.goto(download.url, wait_until="commit", timeout=0)

    async def resume(self) -> None:
        self._start_over()

    async def load_more(self) -> None:
        self._start_over()
        await self._call("loadMore()", again=False)

    async def next_state(self, patience: float) -> Download | None:
        """The page once it has changed and settled, or None if it has stopped growing."""
        while True:
            awaited = self._awaited_requests()
            changes = await self._settle()
            if awaited != self._awaited_requests() or (self._unfinished and self.relay.running):
                self._active_at = time.monotonic()
            is_idle = time.monotonic() > self._active_at + patience
            if changes != self._changes:
                self._changes, largest = changes, self._largest
                state = await self._snapshot()
                return None if is_idle and self._largest == largest else state
            if is_idle:
                return None

    async def close(self) -> None:
        with suppress(Error):
            await self._page.context.close()

    def _start_over(self) -> None:
        self._changes, self._largest, self._active_at = -1, 0, time.monotonic()
        self._asked.clear()
        self._unfinished.clear()
        self.relay.reset_limits()

    def _on_request(self, request: Request) -> None:
        address = f"{request.url.partition('?')[0]} {hash(request.post_data_buffer)}"
        self._asked[address] += 1
        if self._asked[address] <= REPEATS_OF_A_POLL:
            self._unfinished.add(request)

    async def _snapshot(self) -> Download:
        limit = int(settings.GLEANERY_MAX_DOWNLOAD_MB * PAGE.size_share * MEGABYTE)
        url, html = await self._call(f"snapshot({limit})")
        if not absolute_url(url, ""):  # such as Chromium's own error page
            raise UnusableError("The page's script leads to something that is not a web page.")
        if len(html) > limit:
            raise UnusableError(f"The rendered page is larger than {limit / MEGABYTE:g} MB.")
        if len(html) > self._largest:
            self._largest, self._active_at = len(html), time.monotonic()
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return Download(url, HTTPStatus.OK, headers, Body(html.encode(errors="replace")))

    async def _settle(self) -> int:
        """Waits until a quiet moment passes with no request. Returns the count of DOM changes."""
        deadline = time.monotonic() + LONGEST_SETTLING
        while True:
            await self._wait_for_requests(deadline)
            awaited = self._awaited_requests()
            milliseconds = max(deadline - time.monotonic(), 0) * 1000
            changes = int(await self._call(f"settle({milliseconds})"))
            if self.relay.page_error:
                raise self.relay.page_error
            if awaited == self._awaited_requests() or time.monotonic() > deadline:
                return changes

    def _awaited_requests(self) -> int:
        return sum(min(count, REPEATS_OF_A_POLL) for count in self._asked.values())

    async def _wait_for_requests(self, deadline: float) -> None:
        answered_at = time.monotonic()
        while self._unfinished and (now := time.monotonic()) < deadline:
            if self.relay.running:
                answered_at = now
            elif now - answered_at > UNREAD_ANSWER_SECONDS:
                self._unfinished.clear()
            await asyncio.sleep(_TICK)

    async def _call(self, function: str, *, again: bool = True) -> Any:
        """A script may leave for another page at any moment, and the call is then made there."""
        while True:
            try:
                return await self._page.evaluate(f"__gleanery.{function}")
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise
                self._changes = -1
                if not again:
                    return None


async def _close(popup: Page) -> None:
    with suppress(Error):
        await popup.close()
