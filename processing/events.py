"""The event bus: two signals, and what they carry."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

from django.dispatch import Signal

from processing.models import Article, SourceType
from processing.models.url_hash import UrlHash


class _Signal(Signal):
    def _log_robust_failure(self, receiver: Any, err: Exception) -> None:
        """Senders report failures. Django's logging would raise for a callable object."""


# Sent with `events`, a list of ArticleScrapedEvent: those that arrived together commit together.
article_scraped = _Signal()

# Sent with `event`, an ArticleProcessedEvent, once the article is committed.
article_processed = _Signal()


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
    entry_key: str = ""
    origin_id: int | None = None  # without it, the origin is found by the source's name

    @cached_property
    def url_hash(self) -> str:
        return UrlHash.from_url(self.url, self.entry_key).value


@dataclass(frozen=True, slots=True)
class ArticleProcessedEvent:
    article: Article
