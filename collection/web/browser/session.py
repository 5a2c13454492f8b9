"""Chromium as the threads of a run use it. Playwright needs one thread, so it gets its own."""

import asyncio
import threading
import time
from collections.abc import Coroutine, Hashable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from playwright.async_api import Error, Playwright, async_playwright

from collection.models.secret_headers import SecretHeaders
from collection.web.browser.chromium import MEMORY_LIMIT_MB, Chromium
from collection.web.browser.relay import Relay
from collection.web.browser.tab import Tab
from collection.web.client import WebClient
from collection.web.errors import FetchError, RunEndedError

IDLE_TABS = 3
IDLE_SECONDS = 15
LAUNCH_SECONDS = 60
CLOSING_SECONDS = 5
_WATCH_SECONDS = 0.2


class _IdleTab(NamedTuple):
    tab: Tab
    label: Hashable
    since: float


class Session:
    def __init__(self, web: WebClient) -> None:
        self.web = web
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._idle: list[_IdleTab] = []
        self._idle_lock = threading.Lock()
        self._launching = asyncio.Lock()
        self._is_closed = False
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._watch(), self._loop)

    def run[T](self, step: Coroutine[Any, Any, T], seconds: float) -> T:
        """Raises FetchError in place of Playwright's errors, which quote addresses."""
        if self._is_closed:
            step.close()
            raise RunEndedError
        try:
            timed = asyncio.wait_for(step, seconds)
            return asyncio.run_coroutine_threadsafe(timed, self._loop).result(
                seconds + CLOSING_SECONDS
            )
        except CancelledError:
            raise RunEndedError from None
        except TimeoutError:
            raise FetchError(
                "The page did not finish in the browser within "
                f"{settings.GLEANERY_FETCH_TIMEOUT:g} seconds, which GLEANERY_FETCH_TIMEOUT sets."
            ) from None
        except Error as error:
            if self._is_closed:
                raise RunEndedError from None
            if "crashed" in error.message:
                cause = f"The page crashed, or passed the browser's limit of {MEMORY_LIMIT_MB} MB."
                raise FetchError(cause) from None
            raise FetchError("The browser could not show the page.") from None

    def new_tab(self, secrets: SecretHeaders) -> Tab:
        return self.run(self._new_tab(secrets), LAUNCH_SECONDS)

    def idle_tab(self, label: Hashable) -> Tab | None:
        with self._idle_lock:
            idle = next((idle for idle in self._idle if idle.label == label), None)
            if idle is None:
                return None
            self._idle.remove(idle)
        try:
            self.run(idle.tab.ping(), CLOSING_SECONDS)
        except FetchError:  # it has crashed or hung meanwhile
            self.discard(idle.tab)
            return None
        return idle.tab

    def keep(self, tab: Tab, label: Hashable) -> None:
        with self._idle_lock:
            self._idle.append(_IdleTab(tab, label, time.monotonic()))

    def discard(self, tab: Tab) -> None:
        with suppress(FetchError):
            self.run(tab.close(), CLOSING_SECONDS)

    def close(self) -> None:
        self._is_closed = True
        closing = asyncio.run_coroutine_threadsafe(self._close(), self._loop)
        with suppress(TimeoutError):
            closing.result(2 * CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _new_tab(self, secrets: SecretHeaders) -> Tab:
        async with self._launching:
            self._playwright = self._playwright or await async_playwright().start()
            if not (self._chromium and self._chromium.browser.is_connected()):
                self._chromium = await Chromium.launch(self._playwright)
        return await Tab.create(self._chromium, Relay(self.web, secrets))

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if self._chromium:
                self._chromium.enforce_memory_limit()
            if tab := self._spare_tab():
                with suppress(TimeoutError):
                    await asyncio.wait_for(tab.close(), _WATCH_SECONDS)  # it goes on unwatched

    def _spare_tab(self) -> Tab | None:
        with self._idle_lock:
            is_stale = self._idle and self._idle[0].since < time.monotonic() - IDLE_SECONDS
            return self._idle.pop(0).tab if is_stale or len(self._idle) > IDLE_TABS else None

    async def _close(self) -> None:
        if self._chromium:
            await self._chromium.close()
        if self._playwright:
            await self._playwright.stop()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
