"""What scrapers share, and how they may differ."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from collection.extraction import preparing, readers
from collection.extraction.results import Entry, ExtractedPage
from collection.models import ScraperSetting
from collection.scrapers.articles import read_article
from collection.scrapers.context import ScraperContext
from collection.scrapers.private_links import public_link
from collection.scrapers.rendering import render_article
from collection.scrapers.throttling import arxiv_406_as_throttling
from collection.scrapers.values import Listing, ScrapedArticle, ScrapeJob
from collection.web.client import ARXIV_PDF, PAGE
from collection.web.download import Download
from processing.text.cleaning import storable
from processing.text.digests import digest
from processing.text.links import canonical_url
from processing.text.preparation import Prepared


def settings_hash(setting: ScraperSetting) -> int:
    """Changes whenever an editor changes something that decides what is collected."""
    where = [setting.source_type, setting.url, setting.arxiv_query, setting.selectors or {}]
    where += filter(None, [setting.path_prefix, setting.use_browser])
    what = (setting.effective_keywords, setting.fetch_full_text, setting.fetch_pdf)
    return digest(json.dumps([where, what], sort_keys=True))


class Scraper(ABC):
    """Serves one source for one run. Its methods run on the executor's threads."""

    setting_names: ClassVar[tuple[str, ...]]  # the optional fields and selectors that it uses
    fetches: ClassVar[str] = "page"  # what `fetch` reads, in an editor's word
    lists_text: ClassVar[bool] = True  # an entry has text of its own to fall back on
    judges_by_text: ClassVar[bool] = False  # keywords are matched only once the page is fetched
    has_guids: ClassVar[bool] = False  # so entries under one link can be told apart
    pins_entries: ClassVar[bool] = False  # a known entry is then no sign that all new ones are read

    def __init__(
        self, setting: ScraperSetting, context: ScraperContext, *, known_urls: Collection[str] = ()
    ) -> None:
        self.setting, self.context = setting, context
        self.web, self.parsers = context.web, context.parsers
        self.known_urls = known_urls
        self.selectors = setting.filled_selectors
        self.selectors_hash = digest(
            *(self.selectors.get(key, "") for key in ("content", "remove"))
        )
        self.settings_hash = settings_hash(setting)
        self.settings_changed: bool = setting.cursor.get("settings_hash") != self.settings_hash
        # Under new settings the bookmark is void, and the source is listed afresh.
        self.cursor: dict[str, Any] = {} if self.settings_changed else setting.cursor

    @classmethod
    def reads_pages(cls, setting: ScraperSetting) -> bool:
        """Whether the source's articles get their text from their own pages."""
        return setting.fetch_full_text

    @abstractmethod
    def discover(self, page_url: str = "") -> Listing:
        """Reads the source's first page, or a `next_page` that it named.

        If it pages by itself, call it again while the listing `has_more`.
        """

    def fetch_url(self, job: ScrapeJob) -> str:
        """The address that `fetch` will request, or "" if the listing said all there is."""
        if self.wants_pdf(job):
            return str(job.metadata.get("pdf_url", ""))
        return (job.link or job.url) if self.reads_pages(self.setting) and not job.no_page else ""

    def wants_pdf(self, job: ScrapeJob) -> bool:
        return "wants_pdf" in job.metadata

    def fetch(self, job: ScrapeJob) -> ScrapedArticle:
        if not (url := self.fetch_url(job)):
            return job.as_listed()
        if self.wants_pdf(job):
            return self._with_sections(job.as_listed(), url)
        return read_article(job, url, partial(self._get_article, entry=job.as_entry()))

    def forecast(self, jobs: int) -> str:
        """What to tell an operator before this many jobs are fetched, if anything."""
        return ""

    def job(
        self,
        metadata: dict[str, Any],
        url: str,
        entry_key: str = "",
        link: str = "",
        prepared: Prepared | None = None,
    ) -> ScrapeJob:
        setting = self.setting
        return ScrapeJob(
            url=url,
            source=setting.source,
            source_type=setting.source_type,
            topic_id=setting.topic_id,
            prompt_override=setting.prompt_override,
            metadata=metadata,
            entry_key=entry_key,
            link=link,
            prepared=prepared,
        )

    def job_for(self, entry: Entry, prepared: Prepared | None = None, **more: Any) -> ScrapeJob:
        link = storable(canonical_url(entry.url))
        url = public_link(link, self.setting.url)
        text = entry.text or entry.summary
        metadata = {
            "title": url if entry.title == entry.url else entry.title,
            "description": entry.summary if entry.summary != text else "",
            "text": text,
            "guid": entry.guid,
            "authors": list(entry.authors),
            "published": entry.published_at and entry.published_at.isoformat(),
        } | more
        given = {key: value for key, value in metadata.items() if value}
        return self.job(given, url, link="" if link == url else link, prepared=prepared)

    def _get_article(self, url: str, entry: Entry) -> tuple[Download, ExtractedPage]:
        download = self.web.get(url, PAGE, self.setting.secrets)
        page = self.parsers.read(preparing.article, download, self.selectors, entry)
        if self.setting.use_browser:
            return render_article(self.context, self.setting, download, page, entry)
        return download, page

    def _with_sections(self, paper: ScrapedArticle, pdf_url: str) -> ScrapedArticle:
        with arxiv_406_as_throttling():
            download = self.web.get(pdf_url, ARXIV_PDF, self.setting.secrets)
        sections = self.parsers.read(readers.pdf, download).sections
        return replace(paper, extra=paper.extra | {"sections": sections, "pdf_available": True})
