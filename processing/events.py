"""The event bus: three signals, and what they carry."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

from django.dispatch import Signal

from processing.models import Analysis, Article, SourceType
from processing.models.url_hash import UrlHash
from processing.text.preparation import Prepared


class _Signal(Signal):
    def connect(self, receiver: Any, *args: Any, **kwargs: Any) -> None:
        # `send_robust` logs a failed receiver by name, and gives up at an object that has none.
        if not hasattr(receiver, "__qualname__"):
            with suppress(AttributeError):
                object.__setattr__(receiver, "__qualname__", type(receiver).__qualname__)
        super().connect(receiver, *args, **kwargs)


# Sent with `events`, a list of ArticleScrapedEvent: those that arrived together commit together.
article_scraped = _Signal()

# Sent with `event`, an ArticleProcessedEvent, once the article is committed.
article_processed = _Signal()

# Sent with `event`, an AnalysisSavedEvent, once the analysis is committed.
analysis_saved = _Signal()


class ArticleOutcome(StrEnum):
    NEW = "new"
    DUPLICATE = "duplicate"
    DUPLICATE_NEEDS_ANALYSIS = "duplicate_needs_analysis"
    FAILED = "failed"


@dataclass(frozen=True)
class ArticleScrapedEvent:
    url: str
    title: str
    content: str
    source: str  # the source's name
    source_type: str = SourceType.RSS
    topic_id: UUID | None = None
    published_at: datetime | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    authors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # those that matched
    origin_id: int | None = None  # without it, the origin is found by the source's name
    prepared: Prepared | None = field(default=None, repr=False)  # spares storing that work
    # For an article that was first stored elsewhere, and is to stay as it was.
    article_id: UUID | None = None
    scraped_at: datetime | None = None
    story: UUID | None = None
    stored_hash: str = ""

    @cached_property
    def url_hash(self) -> str:
        if self.stored_hash:
            return UrlHash(self.stored_hash).value
        return UrlHash.from_url(self.url).value


@dataclass(frozen=True, slots=True)
class ArticleProcessedEvent:
    article: Article
    outcome: ArticleOutcome = ArticleOutcome.NEW


@dataclass(frozen=True, slots=True)
class AnalysisSavedEvent:
    article: Article
    analysis: Analysis
