"""The browser as scrapers see it. Until a page is rendered, nothing is imported or started."""

import threading
import time
from collections.abc import Coroutine, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.conf import settings

from collection.models import Condition, Reason
from collection.models.secret_headers import SecretHeaders
from collection.web.browser.installation import browser_problem
from collection.web.client import WebClient
from collection.web.download import Download
from collection.web.errors import FetchError, RunEndedError
from collection.web.pacing import host_name
lazy from collection.web.browser.session import Session
lazy from collection.web.browser.tab import Tab

BUSY_TABS = 3


class OpenPage:
    """A page in a tab. Each load has GLEANERY_FETCH_TIMEOUT for all that it does."""

    def __init__(self, session: Session, tab: Tab) -> None:
        self.bookmark: Hashable = None  # set it to have the page kept as it is, for `resume`
        self._session, self._tab = session, tab
        self._deadline = 0.0

    def begin(self, load: Coroutine[Any, Any, None]) -> None:
        self._deadline = time.monotonic() + settings.GLEANERY_FETCH_TIMEOUT
        self._session.run(load, self._seconds_left())

    def load_more(self) -> None:
        """Presses "load more" or scrolls, at the pace of the site's pages."""
        with self._session.web.throttles[host_name(self._tab.url)].turn():
            self.begin(self._tab.load_more())

    def states(self, patience: float) -> Iterator[Download]:
        """The page as it settles, and again after each change, until it stays idle that long."""
        while state := self._session.run(self._tab.next_state(patience), self._seconds_left()):
            yield state

    def raise_transient_error(self, *, of_any_origin: bool) -> None:
        if error := self._tab.relay.transient_error(of_any_origin=of_any_origin):
            raise FetchError(f"A part of the page did not load. {error}", error.condition)

    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)


class Browser:
    """Shared by a run's threads. A tab, with its cookies and storage, serves only one owner."""

    def __init__(self, web: WebClient) -> None:
        self._web = web
        self._session: Session | None = None
        self._is_closed = False
        self._lock = threading.Lock()
        self._free_tabs = threading.Semaphore(BUSY_TABS)

    @contextmanager
    def open(self, owner: Hashable, secrets: SecretHeaders, page: Download) -> Iterator[OpenPage]:
        session = self._start()
        with self._free_tabs:
            if self._web.throttles.is_closed:
                raise RunEndedError
            tab = session.idle_tab((owner, None)) or session.new_tab(secrets)
            with _using(session, tab, owner, tab.show(page)) as opened:
                yield opened

    def resume(
        self, owner: Hashable, bookmark: Hashable
    ) -> AbstractContextManager[OpenPage] | None:
        """The page that was left with this bookmark, unless its tab has been closed since."""
        if self._session and (tab := self._session.idle_tab((owner, bookmark))):
            return _using(self._session, tab, owner, tab.resume())
        return None

    def close(self) -> None:
        with self._lock:
            if self._session and not self._is_closed:
                self._session.close()
            self._is_closed = True

    def _start(self) -> Session:
        with self._lock:
            if self._is_closed:
                raise RunEndedError
            if not self._session:
                if problem := browser_problem():
                    raise FetchError(
                        problem, Condition.NEEDS_JAVASCRIPT, reason=Reason.NEEDS_JAVASCRIPT
                    )
                self._session = Session(self._web)
            return self._session


@contextmanager
def _using(
    session: Session, tab: Tab, owner: Hashable, load: Coroutine[Any, Any, None]
) -> Iterator[OpenPage]:
    page = OpenPage(session, tab)
    try:
        page.begin(load)
        yield page
    except BaseException:
        session.discard(tab)
        raise
    tab.relay.is_muted = page.bookmark is None
    session.keep(tab, (owner, page.bookmark))
