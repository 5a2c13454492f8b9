"""Cuts a list of articles into pages, each with a cursor that leads to the next."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.core.exceptions import ValidationError

from processing.models import Article
from processing.query.filters import ArticleFilter
from processing.query.paging import BAD_CURSOR, BEST, DEEPEST_RANK, Cursor, Walk
from processing.search import best


@dataclass(frozen=True, slots=True)
class ResultPage:
    ids: list[UUID]
    end: str  # the cursor from which to go on
    has_more: bool


def page_of(wanted: ArticleFilter, order: str, cursor: str, size: int) -> ResultPage:
    if order == BEST and wanted.words:
        return _best_matches(wanted, cursor, size)
    found = Walk(wanted, order).places(Cursor.parse(cursor) if cursor else None, size + 1)
    shown = found[:size]
    return ResultPage([p.pk for p in shown], str(shown[-1]) if shown else cursor, found != shown)


def _best_matches(wanted: ArticleFilter, cursor: str, size: int) -> ResultPage:
    """By rank, so that a search writes nothing and comes to an end."""
    if cursor and cursor not in map(str, range(DEEPEST_RANK)):
        raise ValidationError(BAD_CURSOR)
    start = int(cursor or 0)
    end = min(start + size, DEEPEST_RANK)
    articles = replace(wanted, search=None).apply(Article.objects.all())
    ids = best(articles, wanted.words, offset=start, limit=end - start + 1)
    return ResultPage(ids[: end - start], str(end), len(ids) > end - start and end < DEEPEST_RANK)
