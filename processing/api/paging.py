"""Cuts a list of articles into pages, each with a cursor that leads to the next."""

from dataclasses import replace
from uuid import UUID

from django.core.exceptions import ValidationError

from processing.models import Article
from processing.query.filters import ArticleFilter
from processing.query.paging import BAD_CURSOR, DEEPEST_RANK, Cursor, Walk
from processing.search import find

BEST = "best"


def page_of(
    wanted: ArticleFilter, order: str, cursor: str, size: int
) -> tuple[list[UUID], str | None]:
    """The page's articles, and the next page's cursor."""
    if order == BEST:
        return _best_matches(wanted, cursor, size)
    found = Walk(wanted, order).places(Cursor.parse(cursor) if cursor else None, size + 1)
    return [place.pk for place in found[:size]], str(found[size - 1]) if found[size:] else None


def _best_matches(wanted: ArticleFilter, cursor: str, size: int) -> tuple[list[UUID], str | None]:
    if not (search := (wanted.search or "").strip()):
        raise ValidationError("The order “best” needs a search.")
    if cursor and cursor not in map(str, range(DEEPEST_RANK)):
        raise ValidationError(BAD_CURSOR)
    start = int(cursor or 0)
    end = min(start + size, DEEPEST_RANK)
    articles = replace(wanted, search=None).apply(Article.objects.only("pk"))
    hits = find(articles, search, offset=start, limit=end - start + 1)
    ids = [hit.article.pk for hit in hits]
    return ids[: end - start], str(end) if ids[end - start :] and end < DEEPEST_RANK else None
