"""A source's part in one run."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from collection.models import ListedEntry, ScraperSetting
from collection.pipeline.report import SourceReport
from collection.scrapers.base import Scraper
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from collection.web.errors import FetchError
from processing.keywords import KeywordFilter
from processing.models import SourceType

KNOWN_POSTS = 500  # enough to cover every listing page that a blog is followed through


def known_posts(source: ScraperSetting) -> set[str]:
    """The addresses that a blog has listed lately."""
    if source.source_type != SourceType.BLOG:
        return set()
    return set(source.entries.order_by("-id").values_list("url", flat=True)[:KNOWN_POSTS])


@dataclass(eq=False, slots=True)
class SourceRun:
    source: ScraperSetting
    scraper: Scraper
    keywords: KeywordFilter
    report: SourceReport
    by_hand: bool  # so failed entries are tried again without waiting

    # Listing
    is_listing: bool = False
    has_listed: bool = False
    error: FetchError | None = None
    seen: set[str] = field(default_factory=set)  # url hashes met on earlier pages
    dealt_with: set[str] = field(default_factory=set)  # not to be tried a second time in this run
    dates: list[datetime] = field(default_factory=list)
    has_new_entries: bool = False

    # Fetching
    has_backlog: bool = False
    backlog_position: int = 0
    fetching: int = 0
    waiting_for_others: int = 0
    held: list[tuple[int, "Fetched"]] = field(default_factory=list)  # see `lookalikes`
    pages_read: int = 0
    pages_missed: int = 0
    is_withdrawn: bool = False  # deleted, switched off or taken over meanwhile
    selector_misses: Counter[str] = field(default_factory=Counter)

    changes: dict[str, Any] = field(default_factory=dict)  # to the source's status

    @classmethod
    def of(cls, source: ScraperSetting, factory: ScraperFactory, *, by_hand: bool) -> "SourceRun":
        keywords = KeywordFilter(source.effective_keywords)
        scraper = factory.create(source, known_posts(source))
        return cls(source, scraper, keywords, SourceReport(source.source), by_hand)

    @property
    def is_done(self) -> bool:
        in_hand = self.fetching or self.waiting_for_others or self.held
        return not (self.is_listing or self.has_backlog or in_hand)


@dataclass(frozen=True, eq=False, slots=True)
class Item:
    """An entry on its way through the pipeline."""

    source_run: SourceRun
    job: ScrapeJob
    entry: ListedEntry

    @classmethod
    def of(cls, source_run: SourceRun, entry: ListedEntry) -> "Item":
        return cls(
            source_run, source_run.scraper.job(entry.job or {}, entry.url, entry.entry_key), entry
        )


Fetched = tuple[Item, ScrapedArticle]
