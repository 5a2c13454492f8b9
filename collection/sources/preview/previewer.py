"""A run's context for someone who is waiting: one deadline, and nothing downloaded twice."""

import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone

from collection.extraction import readers
from collection.extraction.results import Survey
from collection.models import ScraperSetting
from collection.scrapers.base import Scraper
from collection.scrapers.context import ScraperContext, open_context
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.parsers import ParserPool
from collection.scrapers.rendering import render_survey
from collection.scrapers.values import Listing
from collection.web.client import WebClient
from collection.web.download import Body, Download
from collection.web.errors import FetchError
from collection.web.exchange import RequestPolicy
from collection.web.pacing import host_name
from collection.web.threads import in_thread

SECONDS_FOR_A_PAGE = 45  # proxies commonly give up on a response after 60


class OutOfTimeError(FetchError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The site took longer than the {seconds:g} seconds that a preview has.")


class Previewer:
    def __init__(self, context: ScraperContext, seconds: float) -> None:
        self.web, self.parsers = context.web, context.parsers
        self._context = context
        self._factory = ScraperFactory(context)
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    @property
    def is_offline(self) -> bool:
        return isinstance(self.web, _SavedCopy)

    def scraper(self, source: ScraperSetting, known_urls: Collection[str] = ()) -> Scraper:
        source.cursor = {}  # or an unchanged feed would list nothing
        return self._factory.create(source, known_urls)

    def survey(
        self, source: ScraperSetting, page: Download, known_urls: Collection[str] = ()
    ) -> Survey:
        if source.use_browser:
            return self.call(render_survey, self._context, source, page)[1]
        return self.call(self.parsers.read, readers.survey, page, known_urls)

    def call[**P, T](self, step: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Stops waiting at the deadline. The step then ends within its own limits, unheard."""
        if (seconds_left := self._deadline - time.monotonic()) > 0:
            outcome = in_thread(step, *args, **kwargs)
            if wait([outcome], seconds_left).done:
                return outcome.result()
        raise OutOfTimeError(self._seconds)


def goes_on(listing: Listing) -> bool:
    """Whether there is more than the one page that a preview reads."""
    return listing.has_more or bool(listing.next_page or listing.has_older)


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
