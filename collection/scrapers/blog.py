"""Blogs without a feed: a listing page, read with the editor's selectors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urldefrag

from collection.extraction import readers
from collection.models import Condition, ScraperSetting
from collection.scrapers.base import Scraper
from collection.scrapers.context import ScraperContext
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.client import PAGE
from collection.web.download import Download
from collection.web.errors import FetchError

MAX_PAGES = 10
MISSES_BEFORE_GIVING_UP = 3


class NoLinksError(FetchError):
    def __init__(self, cause: str, proposal: str = "") -> None:
        super().__init__(cause, Condition.NO_LINKS, permanent=True)
        self.proposal = proposal


class _Page(NamedTuple):
    url: str
    number: int
    misses: int = 0  # runs in which it gave no posts


class BlogScraper(Scraper):
    def __init__(self, setting: ScraperSetting, context: ScraperContext, **options: Any) -> None:
        super().__init__(setting, context, **options)
        left_by_earlier_runs = [_Page(*page) for page in self.cursor.get("unread", [])]
        self._unread = [_Page(setting.url, 1), *left_by_earlier_runs]
        self._met = {page.url for page in self._unread}
        self._missed: list[_Page] = []
        self._warning = ""

    def discover(self) -> Listing:
        page = self._unread[0]
        try:
            listing = self._read(page)
        except FetchError as error:
            if page.number == 1 or not error.permanent:
                raise
            listing = Listing((), {})
            self._warning = f"Page {page.number} of the listing was not read. {error}"
            if page.misses < MISSES_BEFORE_GIVING_UP:
                self._missed.append(page._replace(misses=page.misses + 1))
        self._unread.remove(page)
        cursor = {"unread": [list(left) for left in self._unread + self._missed]}
        return replace(listing, cursor=cursor, has_more=bool(self._unread), warning=self._warning)

    def fetch_url(self, job: ScrapeJob) -> str:
        # A listing has no text of its own to fall back on, whatever `fetch_full_text` says.
        return job.url

    def _read(self, page: _Page) -> Listing:
        if "links" not in self.selectors:
            raise NoLinksError("The source has no links selector.")
        download = self.web.get(page.url, PAGE, self.setting.secrets)
        found = self.parsers.read(readers.listing, download, self.selectors)
        if not found.entries:
            raise self._no_links(download, found.matches.get("links", 0))
        jobs = tuple(
            self.job_for(replace(entry, url=urldefrag(entry.url).url)) for entry in found.entries
        )
        may_go_on = found.next_page and found.next_page not in self._met
        if may_go_on and page.number < MAX_PAGES and not self._has_caught_up(jobs):
            self._met.add(found.next_page)
            self._unread.append(_Page(found.next_page, page.number + 1))
        return Listing(jobs, {}, matches=found.matches)

    def _has_caught_up(self, jobs: Sequence[ScrapeJob]) -> bool:
        """The oldest post must be known, and not as a lone pinned one among many new."""
        known = [job.url in self.known_urls for job in jobs]
        return self.rules_were_unchanged and known[-1] and sum(known) >= min(2, len(known) / 2)

    def _no_links(self, download: Download, elements: int) -> NoLinksError:
        survey = self.parsers.read(readers.survey, download, self.known_urls)
        found = f"{elements} elements, but no link in them" if elements else "nothing on the page"
        cause = f"The links selector “{self.selectors['links']}” matches {found}."
        if survey.needs_javascript:
            cause += " The page needs JavaScript to show its posts."
        return NoLinksError(cause, survey.links[0].selector if survey.links else "")
