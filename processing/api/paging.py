"""Cuts a list of articles into pages, each with a cursor that leads to the next."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from processing.models import Article
from processing.search import find

BEST_MATCHES = 1000  # ranking costs more the deeper it goes

_BAD_CURSOR = "The cursor is not one that this API gave out for this order."


@dataclass(frozen=True, slots=True)
class Page:
    ids: list[UUID]
    next_cursor: str | None


def by_rank(articles: QuerySet[Article], search: str, cursor: str, size: int) -> Page:
    if not search.strip():
        raise ValidationError("The order “best” needs a search.")
    if cursor and cursor not in map(str, range(BEST_MATCHES)):
        raise ValidationError(_BAD_CURSOR)
    start = int(cursor or 0)
    end = min(start + size, BEST_MATCHES)
    hits = find(articles.only("pk"), search, offset=start, limit=end - start + 1)
    ids = [hit.article.pk for hit in hits]
    return Page(ids[: end - start], str(end) if ids[end - start :] and end < BEST_MATCHES else None)


def by_date(articles: QuerySet[Article], cursor: str, size: int, *, newest_first: bool) -> Page:
    """These pages cost the same at any depth, and hold still while articles come and go."""
    sign, beyond = ("-", "lt") if newest_first else ("", "gt")
    if cursor:
        moment, pk = _decode(cursor)
        articles = articles.filter(
            Q(**{f"scraped_at__{beyond}e": moment}),  # alone, so that the index can seek to it
            Q(**{f"scraped_at__{beyond}": moment}) | Q(**{f"id__{beyond}": pk}),
        )
    in_order = articles.filter(scraped_at__isnull=False).order_by(f"{sign}scraped_at", f"{sign}id")
    rows = list(in_order.values_list("scraped_at", "id")[: size + 1])
    return Page([pk for _, pk in rows[:size]], _encode(*rows[size - 1]) if rows[size:] else None)


def _encode(moment: datetime | None, pk: UUID) -> str:
    return urlsafe_b64encode(f"{moment}/{pk}".encode()).decode().rstrip("=")


def _decode(cursor: str) -> tuple[datetime, UUID]:
    try:
        moment, pk = urlsafe_b64decode(f"{cursor}==").decode().split("/")
        return datetime.fromisoformat(moment).astimezone(UTC), UUID(pk)
    except (ValueError, OverflowError):
        raise ValidationError(_BAD_CURSOR) from None
