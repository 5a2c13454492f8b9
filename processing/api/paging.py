"""Cuts a list of articles into pages, each with a cursor that leads to the next."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.core.exceptions import ValidationError

from processing.models import Article
from processing.query.filters import ArticleFilter
from processing.query.paging import BAD_CURSOR, DEEPEST_RANK, Cursor, first_cursors, in_order
from processing.search import find


@dataclass(frozen=True, slots=True)
class Page:
    ids: list[UUID]
    next_cursor: str | None


def by_rank(wanted: ArticleFilter, cursor: str, size: int) -> Page:
    if not (search := (wanted.search or "").strip()):
        raise ValidationError("The order “best” needs a search.")
    if cursor and cursor not in map(str, range(DEEPEST_RANK)):
        raise ValidationError(BAD_CURSOR)
    start = int(cursor or 0)
    end = min(start + size, DEEPEST_RANK)
    articles = replace(wanted, search=None).apply(Article.objects.only("pk"))
    hits = find(articles, search, offset=start, limit=end - start + 1)
    ids = [hit.article.pk for hit in hits]
    return Page(ids[: end - start], str(end) if ids[end - start :] and end < DEEPEST_RANK else None)


def by_date(wanted: ArticleFilter, cursor: str, size: int, *, newest_first: bool) -> Page:
    articles = wanted.apply(Article.objects.filter(scraped_at__isnull=False))
    after = Cursor.parse(cursor) if cursor else None
    ordered = in_order(articles, wanted.status, newest_first=newest_first, after=after)
    found = first_cursors(ordered, size + 1)
    return Page([row.pk for row in found[:size]], str(found[size - 1]) if found[size:] else None)
