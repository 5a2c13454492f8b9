"""Blogs without a feed: a listing page, read with the editor's selectors."""

from dataclasses import replace
from urllib.parse import urldefrag, urlsplit

from collection.extraction import readers
from collection.extraction.results import Entry, ListingPage, Survey
from collection.extraction.selectors import SELECTOR_KEYS
from collection.models import Condition, Reason, ScraperSetting
from collection.scrapers.base import Scraper
from collection.scrapers.rendering import render_listing
from collection.scrapers.routes import route
from collection.scrapers.values import Listing, ScrapeJob
from collection.web.client import PAGE
from collection.web.download import Download
from collection.web.errors import FetchError


class NoLinksError(FetchError):
    def __init__(
        self,
        cause: str,
        proposed_selectors: dict[str, str] | None = None,
        condition: Condition = Condition.NO_LINKS,
    ) -> None:
        super().__init__(cause, condition, permanent=True, reason=Reason.UNREADABLE)
        self.proposed_selectors = proposed_selectors or {}


class BlogScraper(Scraper):
    setting_names = (*SELECTOR_KEYS, "path_prefix", "use_browser")
    lists_text = False
    judges_by_text = True
    pins_entries = True

    @classmethod
    def reads_pages(cls, setting: ScraperSetting) -> bool:
        return True  # a listing has no text of its own, whatever `fetch_full_text` says

    def discover(self, page_url: str = "") -> Listing:
        download, found = self._get_listing(page_url or self.setting.url)
        if not found.entries:
            return self._past_the_end(download) if page_url else self._no_links(download, found)
        jobs = tuple(self._job_for(entry) for entry in found.entries if self._is_wanted(entry))
        listing = Listing(jobs, {}, matches=found.matches, next_page=found.next_page)
        if page_url or found.next_page or "next_page" not in self.selectors:
            return listing
        if proposed := self._proposals(self._survey(download), found):
            warning = (
                "The next_page selector matches nothing, though the page links to older posts."
            )
            return replace(listing, warning=warning, proposed_selectors=proposed)
        return listing

    def _get_listing(self, url: str) -> tuple[Download, ListingPage]:
        if self.setting.use_browser:
            return render_listing(self.context, self.setting, url)
        download = self.web.get(url, PAGE, self.setting.secrets)
        return download, self.parsers.read(readers.listing, download, self.selectors)

    def _is_wanted(self, entry: Entry) -> bool:
        return urlsplit(entry.url).path.startswith(self.setting.path_prefix)

    def _job_for(self, entry: Entry) -> ScrapeJob:
        url = entry.url if route(entry.url) else urldefrag(entry.url).url
        return self.job_for(replace(entry, url=url))

    def _past_the_end(self, download: Download) -> Listing:
        """Many blogs link to an older page after their last. A bot check is not that."""
        page = self.parsers.read(readers.article, download, {}, Entry(download.url, ""))
        if page.blocked_as:
            raise FetchError(f"It is {page.blocked_as}.", reason=Reason.BLOCKED_PAGE)
        return Listing((), {})

    def _no_links(self, download: Download, found: ListingPage) -> Listing:
        survey, elements = self._survey(download), found.matches.get("links")
        matched = f"{elements} elements, but no link in them" if elements else "nothing on the page"
        cause = f"The links selector “{self.selectors['links']}” matches {matched}."
        if survey.needs_javascript and not self.setting.use_browser:
            cause += " The page needs JavaScript to show its posts."
            raise NoLinksError(cause, condition=Condition.NEEDS_JAVASCRIPT)
        raise NoLinksError(cause, self._proposals(survey, found))

    def _survey(self, download: Download) -> Survey:
        return self.parsers.read(readers.survey, download, self.known_urls)

    def _proposals(self, survey: Survey, found: ListingPage) -> dict[str, str]:
        """A selector that works, for each of the listing's that does not."""
        proposed = {}
        if survey.links and not found.entries:
            proposed["links"] = survey.links[0].selector
        if survey.next_page and not found.next_page:
            proposed["next_page"] = survey.next_page
        return {key: new for key, new in proposed.items() if new != self.selectors.get(key)}
