"""Cuts a list of articles into pages, each with a cursor that leads to the next."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q

from processing.filters import ArticleFilter, Status
from processing.models import Article
from processing.search import find

BEST_MATCHES = 1000  # ranking costs more the deeper it goes

_ARTICLE_KEY = ("scraped_at", "id")
_ANALYSIS_KEY = ("analysis__scraped_at", "analysis__article_id")
_BAD_CURSOR = "The cursor is not one that this API gave out for this order."


@dataclass(frozen=True, slots=True)
class Page:
    ids: list[UUID]
    next_cursor: str | None


def by_rank(wanted: ArticleFilter, cursor: str, size: int) -> Page:
    if not (search := (wanted.search or "").strip()):
        raise ValidationError("The order “best” needs a search.")
    if cursor and cursor not in map(str, range(BEST_MATCHES)):
        raise ValidationError(_BAD_CURSOR)
    start = int(cursor or 0)
    end = min(start + size, BEST_MATCHES)
    articles = replace(wanted, search=None).apply(Article.objects.only("pk"))
    hits = find(articles, search, offset=start, limit=end - start + 1)
    ids = [hit.article.pk for hit in hits]
    return Page(ids[: end - start], str(end) if ids[end - start :] and end < BEST_MATCHES else None)


def by_date(wanted: ArticleFilter, cursor: str, size: int, *, newest_first: bool) -> Page:
    """These pages cost the same at any depth, and hold still while articles come and go."""
    # The same order either way, read from the table whose index also holds the status.
    analysed = wanted.status in (Status.TO_CHECK, Status.RELEVANT, Status.NOT_RELEVANT)
    when, which = _ANALYSIS_KEY if analysed else _ARTICLE_KEY
    sign, beyond = ("-", "lt") if newest_first else ("", "gt")
    articles = wanted.apply(Article.objects.filter(scraped_at__isnull=False))
    if cursor:
        moment, pk = _decode(cursor)
        articles = articles.filter(
            Q((f"{when}__{beyond}e", moment)),  # alone, so that the index can seek to it
            Q((f"{when}__{beyond}", moment)) | Q((f"{which}__{beyond}", pk)),
        )
    rows = list(articles.order_by(sign + when, sign + which).values_list(when, "id")[: size + 1])
    return Page([pk for _, pk in rows[:size]], _encode(*rows[size - 1]) if rows[size:] else None)


def _encode(moment: datetime | None, pk: UUID) -> str:
    return urlsafe_b64encode(f"{moment}/{pk}".encode()).decode().rstrip("=")


def _decode(cursor: str) -> tuple[datetime, UUID]:
    try:
        moment, pk = urlsafe_b64decode(f"{cursor}==").decode().split("/")
        return datetime.fromisoformat(moment).astimezone(UTC), UUID(pk)
    except (ValueError, OverflowError):
        raise ValidationError(_BAD_CURSOR) from None
