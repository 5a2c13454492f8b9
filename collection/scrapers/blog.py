"""Blogs without a feed: a listing page, read with the editor's selectors."""

from dataclasses import replace
from functools import cached_property
from urllib.parse import urldefrag

from collection.extraction import readers
from collection.models import Condition
from collection.scrapers.base import Scraper
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.client import PAGE
from collection.web.download import Download
from collection.web.errors import FetchError

MAX_PAGES = 10


class NoLinksError(FetchError):
    def __init__(self, cause: str, proposal: str = "") -> None:
        super().__init__(cause, Condition.NO_LINKS, lasting=True)
        self.proposal = proposal


class BlogScraper(Scraper):
    @cached_property
    def _unread(self) -> dict[str, int]:
        """Listing pages and their numbers: the first, then any that an earlier run left."""
        return {self.setting.url: 1} | dict(self.cursor.get("unread", []))

    @cached_property
    def _read(self) -> set[str]:
        return set()

    def discover(self) -> Listing:
        url, number = next(iter(self._unread.items()))
        try:
            listing = self._read_page(url, number)
        except FetchError as error:
            if number == 1 or not error.lasting:
                raise
            listing = Listing((), {}, warning=f"Page {number} of the listing was not read. {error}")
        del self._unread[url]
        self._read.add(url)
        cursor = {"unread": [list(page) for page in self._unread.items()]}
        return replace(listing, cursor=cursor, has_more=bool(self._unread))

    def fetch_url(self, job: ScrapeJob) -> str:
        # A listing has no text of its own to fall back on, whatever `fetch_full_text` says.
        return job.url

    def _read_page(self, url: str, number: int) -> Listing:
        if "links" not in self.selectors:
            raise NoLinksError("The source has no links selector.")
        download = self.web.get(url, PAGE, self.setting.secrets)
        page = self.parsers.read(readers.listing, download, self.selectors)
        if not page.entries and number == 1:
            raise self._no_links(download, page.matches.get("links", 0))
        jobs = tuple(
            self.job_for(replace(entry, url=urldefrag(entry.url).url)) for entry in page.entries
        )
        # Only the oldest post tells: a pinned one at the top is known on every visit.
        caught_up = not jobs or (self.rules_were_unchanged and jobs[-1].url in self.known_urls)
        is_unseen = page.next_page not in {"", url, *self._read}
        if is_unseen and not caught_up and number < MAX_PAGES:
            self._unread.setdefault(page.next_page, number + 1)
        return Listing(jobs, {}, matches=page.matches)

    def _no_links(self, download: Download, elements: int) -> NoLinksError:
        survey = self.parsers.read(readers.survey, download, self.known_urls)
        found = f"{elements} elements, but no link in them" if elements else "nothing on the page"
        cause = f"The links selector “{self.selectors['links']}” matches {found}."
        if survey.needs_javascript:
            cause += " The page needs JavaScript to show its posts."
        return NoLinksError(cause, survey.links[0].selector if survey.links else "")
