"""A source's part in one run, and an entry on its way through it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from django.utils import timezone

from collection.models import ListedEntry, ScraperSetting
from collection.pipeline.paging import Pager
from collection.pipeline.report import SourceReport
from collection.scrapers.base import Scraper
from collection.scrapers.factory import ScraperFactory, scraper_class
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from collection.web.errors import FetchError
from processing.keywords import KeywordFilter

KNOWN_POSTS = 500


def known_posts(source: ScraperSetting) -> set[str]:
    """The addresses that a source has listed lately, if its scraper has a use for them."""
    if not scraper_class(source.source_type).pins_entries:
        return set()
    latest = source.entries.order_by("-priority", "id")
    return set(latest.values_list("url", flat=True)[:KNOWN_POSTS])


@dataclass(slots=True)
class PageTally:
    """How the articles' pages went, for the source's status."""

    read: int = 0
    failed: int = 0
    selector_misses: Counter[str] = field(default_factory=Counter)


@dataclass(eq=False, slots=True)
class SourceRun:
    source: ScraperSetting
    scraper: Scraper
    keywords: KeywordFilter
    pager: Pager
    report: SourceReport
    by_hand: bool  # so failed entries are tried without waiting, and the try is not counted
    started_at: datetime = field(default_factory=timezone.now)
    listed_at: datetime | None = None  # when this run's listing came to an end
    error: FetchError | None = None  # why the source could not be listed
    seen: set[str] = field(default_factory=set)  # url hashes met on earlier pages
    pages: PageTally = field(default_factory=PageTally)

    @classmethod
    def of(
        cls, source: ScraperSetting, factory: ScraperFactory, last_entry: int, *, by_hand: bool
    ) -> Self:
        """`last_entry` is the id of the last ListedEntry written before now."""
        scraper = factory.create(source, known_posts(source))
        keywords, report = KeywordFilter(source.effective_keywords), SourceReport(source.source)
        return cls(source, scraper, keywords, Pager(scraper, last_entry), report, by_hand)


@dataclass(eq=False, slots=True)
class Item:
    source_run: SourceRun
    job: ScrapeJob
    entry: ListedEntry
    has_moved: bool = False  # it is listed under another path than before
    matched: tuple[str, ...] = ()  # the keywords that kept it
    claim: str = ""  # the hash under which its page is being fetched

    @classmethod
    def of(cls, source_run: SourceRun, entry: ListedEntry) -> Self:
        job = source_run.scraper.job(entry.job or {}, entry.url, entry.entry_key, entry.link)
        return cls(source_run, job, entry)


type Fetched = tuple[Item, ScrapedArticle]
type Failed = tuple[Item, FetchError]
