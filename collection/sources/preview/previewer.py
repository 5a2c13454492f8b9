"""A run's context for someone who is waiting: one deadline, and nothing downloaded twice."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from datetime import timedelta
from http import HTTPStatus
from typing import Any, ParamSpec, TypeVar
from uuid import UUID, uuid4

from django.db import connections
from django.utils import timezone

from collection.models import ScraperSetting
from collection.scrapers.base import Scraper
from collection.scrapers.context import ScraperContext, open_context
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.parsers import ParserPool
from collection.web.client import WebClient
from collection.web.download import Body, Download
from collection.web.errors import FetchError
from collection.web.exchange import RequestPolicy
from collection.web.pacing import host_name

P = ParamSpec("P")
T = TypeVar("T")

SECONDS_FOR_A_PAGE = 45  # proxies commonly give up on a response after 60


class OutOfTimeError(FetchError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The site took longer than the {seconds:g} seconds that a preview has.")


class Previewer:
    def __init__(self, context: ScraperContext, seconds: float) -> None:
        self.web, self.parsers = context.web, context.parsers
        self._factory = ScraperFactory(context)
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    @property
    def is_offline(self) -> bool:
        return isinstance(self.web, _SavedCopy)

    def scraper(self, source: ScraperSetting, known_urls: Collection[str] = ()) -> Scraper:
        source.cursor = {}  # or an unchanged feed would list nothing
        return self._factory.create(source, known_urls)

    def call(self, step: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Stops waiting at the deadline. The step then ends within its own limits, unheard."""
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(step(*args, **kwargs))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                connections.close_all()  # taking a turn at arXiv opens one

        if (seconds_left := self._deadline - time.monotonic()) > 0:
            threading.Thread(target=work, daemon=True).start()  # an executor would hold up the exit
            if wait([outcome], seconds_left).done:
                return outcome.result()
        raise OutOfTimeError(self._seconds)


@contextmanager
def open_previewer(seconds: float | None = None) -> Iterator[Previewer]:
    """Never open one inside a transaction: on SQLite, every writer would wait for the site."""
    with open_context(_RememberingClient) as context:
        yield Previewer(context, seconds or SECONDS_FOR_A_PAGE)


@contextmanager
def open_saved_copy(url: str, body: Body, seconds: float) -> Iterator[Previewer]:
    """A previewer on which every request is answered with this body."""
    with closing(_SavedCopy(url, body)) as web, closing(ParserPool()) as parsers:
        yield Previewer(ScraperContext(uuid4(), web, parsers), seconds)


class _RememberingClient(WebClient):
    def __init__(self, token: UUID) -> None:
        super().__init__(token)
        self._downloads: dict[tuple[str, RequestPolicy], Download] = {}

    def get(self, url: str, policy: RequestPolicy, *args: Any, **kwargs: Any) -> Download:
        if (url, policy) not in self._downloads:
            self._downloads[url, policy] = super().get(url, policy, *args, **kwargs)
        return self._downloads[url, policy]


class _SavedCopy(WebClient):
    def __init__(self, url: str, body: Body) -> None:
        super().__init__(uuid4())
        self._download = Download(url, HTTPStatus.OK, {}, body)
        # A file will not answer differently, and no scraper waits to ask a paused host again.
        self.throttles[host_name(url)].pause(timezone.now() + timedelta(days=1))

    def get(self, *args: Any, **kwargs: Any) -> Download:
        return self._download
