"""What the three scrapers share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from collection.extraction import readers
from collection.extraction.results import Entry, ExtractedPage
from collection.models import Condition, ScraperSetting
from collection.scrapers.context import ScraperContext
from collection.scrapers.values import Listing, ScrapedArticle, ScrapeJob
from collection.web.client import PAGE
from collection.web.errors import FetchError, UnusableError
from processing.models import TextSource
from processing.text.cleaning import storable
from processing.text.digests import digest
from processing.text.links import canonical_url

PAGE_SELECTORS = ("title", "content", "published", "author", "remove")
TEASER_SHARE = 0.5  # a page with less than this share of the feed's text is not the whole article


def rules_of(setting: ScraperSetting) -> int:
    """Changes whenever an editor changes something that decides what is collected."""
    where = (setting.source_type, setting.url, setting.arxiv_query, setting.selectors or {})
    what = (setting.effective_keywords, setting.fetch_full_text, setting.fetch_pdf)
    return digest(json.dumps([where, what], sort_keys=True))


class Scraper(ABC):
    """Serves one source for one run. Its methods run on the executor's threads."""

    def __init__(
        self, setting: ScraperSetting, context: ScraperContext, *, known_urls: Collection[str] = ()
    ) -> None:
        self.setting = setting
        self.web, self.parsers = context.web, context.parsers
        self.known_urls = known_urls
        self.selectors = {key: value for key, value in (setting.selectors or {}).items() if value}
        self.rules = rules_of(setting)
        self.rules_were_unchanged: bool = setting.cursor.get("rules") == self.rules
        # Under new rules the bookmark is void, and the source is listed afresh.
        self.cursor: dict[str, Any] = setting.cursor if self.rules_were_unchanged else {}

    @abstractmethod
    def discover(self) -> Listing:
        """Reads one page of the source. Call it again while the listing `has_more`."""

    def fetch_url(self, job: ScrapeJob) -> str:
        """The address that `fetch` will request, or "" if the listing said all there is."""
        return "" if "no_page" in job.metadata or not self.setting.fetch_full_text else job.url

    def fetch(self, job: ScrapeJob) -> ScrapedArticle:
        if not self.fetch_url(job):
            return job.as_listed()
        download = self.web.get(job.url, PAGE, self.setting.secrets)
        selectors = {key: value for key, value in self.selectors.items() if key in PAGE_SELECTORS}
        page = self.parsers.read(readers.article, download, selectors, job.as_entry())
        if page.blocked_as:
            cause = f"The page is {page.blocked_as}, not the article."
            raise FetchError(cause, Condition.BLOCKED, permanent=True)
        if not page.text.strip():
            raise UnusableError("No text was found on the page.")
        return _combine(job, page)

    def job(self, metadata: dict[str, Any], url: str, entry_key: str = "") -> ScrapeJob:
        setting = self.setting
        return ScrapeJob(
            url=url,
            source=setting.source,
            source_type=setting.source_type,
            topic_id=setting.topic_id,
            prompt_override=setting.prompt_override,
            metadata=metadata,
            entry_key=entry_key,
        )

    def job_for(self, entry: Entry, **more: Any) -> ScrapeJob:
        text = entry.text or entry.summary
        metadata = {
            "title": entry.title,
            "description": entry.summary if entry.summary != text else "",
            "text": text,
            "guid": entry.guid,
            "authors": list(entry.authors),
            "published": entry.published_at and entry.published_at.isoformat(),
        } | more
        given = {key: value for key, value in metadata.items() if value}
        return self.job(given, storable(canonical_url(entry.url)))


def _combine(job: ScrapeJob, page: ExtractedPage) -> ScrapedArticle:
    """The editor's selectors come first, then what was listed, then the page's own word."""

    def choose(selector: str, listed: Any, on_page: Any) -> Any:
        return (on_page or listed) if page.matches.get(selector) else (listed or on_page)

    if len(page.text) < TEASER_SHARE * len(job.text) and not page.matches.get("content"):
        article = job.as_listed("The page has much less text than the feed.")
    else:
        article = job.as_listed()
        extra = article.extra | {"text_source": TextSource.PAGE.value}
        article = replace(article, content=page.text, extra=extra)
    listed_title = "" if job.title == job.url else job.title  # an entry that was only a link
    return replace(
        article,
        title=choose("title", listed_title, page.title) or job.url,
        published_at=choose("published", job.published_at, page.published_at),
        authors=choose("author", job.authors, page.authors),
        page=page,
    )
