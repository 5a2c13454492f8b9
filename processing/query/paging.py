"""Walks articles by time of collection. A page costs the same at any depth, and holds still."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Q, QuerySet

from processing.models import Article
from processing.query.filters import Status

DEEPEST_RANK = 1000  # a search's pages have no cursor, and cost more the deeper they go
BAD_CURSOR = "The cursor in this address is damaged, or belongs to another order."

_ARTICLE_KEY = ("scraped_at", "id")
_ANALYSIS_KEY = ("analysis__scraped_at", "analysis__article_id")
_ANALYSED = (Status.TO_CHECK, Status.RELEVANT, Status.NOT_RELEVANT)
_STAMP = "%Y%m%d%H%M%S%f"


@dataclass(frozen=True, slots=True)
class Cursor:
    """The article after which a page starts. It need not exist any more."""

    pk: UUID
    scraped_at: datetime | None

    @classmethod
    def parse(cls, text: str) -> Self:
        stamp, _, pk = text.partition("-")
        try:
            return cls(UUID(pk), datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC))
        except ValueError:
            raise ValidationError(BAD_CURSOR) from None

    def __str__(self) -> str:
        if not self.scraped_at:
            return ""
        return f"{self.scraped_at.astimezone(UTC):{_STAMP}}-{self.pk.hex}"


def in_order(
    articles: QuerySet[Article],
    status: str | None,
    *,
    newest_first: bool,
    after: Cursor | None = None,
) -> QuerySet[Article]:
    """`status` is the one that the articles were filtered by."""
    # The same order either way, read from the table whose index also holds the status.
    key = _ANALYSIS_KEY if status in _ANALYSED else _ARTICLE_KEY
    sign, side = ("-", "lt") if newest_first else ("", "gt")
    if after and after.scraped_at:
        articles = articles.filter(_to_the(side, key, after.scraped_at, after.pk))
    return articles.order_by(*(sign + field for field in key))


def first_cursors(articles: QuerySet[Article], limit: int) -> list[Cursor]:
    return [Cursor(*row) for row in articles.values_list("pk", "scraped_at")[:limit]]


def earlier_than_outer() -> Q:
    """For a subquery: collected before the outer query's article."""
    return _to_the("lt", _ARTICLE_KEY, OuterRef("scraped_at"), OuterRef("pk"))


def _to_the(side: str, key: tuple[str, str], scraped_at: Any, pk: Any) -> Q:
    """Compares (scraped_at, id) pairs in a way that an index on them can serve."""
    time_is, id_is = (f"{field}__{side}" for field in key)
    return Q((f"{time_is}e", scraped_at)) & (Q((time_is, scraped_at)) | Q((id_is, pk)))
