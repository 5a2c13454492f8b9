"""Pages through a list by a time. A page costs the same at any depth, and holds still."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, OrderBy, Q, QuerySet
from django.db.models.functions import Coalesce

from processing.models import Article
from processing.query.cursor import BAD_CURSOR, Cursor
from processing.search.matches import widened

TRIED_FOR_EACH = 40  # articles are read for each that a page of a search is to show
MOST_TRIED = 5000


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a list that one index gives in order."""

    letter: str  # stands for it in cursors
    condition: Q
    key: tuple[str, ...]  # the article's id, and before it a time if there is one

    def beyond(self, cursor: Cursor, *, descending: bool) -> Q:
        side = "lt" if descending else "gt"
        if len(self.key) == 1:
            return Q((f"{self.key[0]}__{side}", cursor.pk))
        if cursor.time is None:
            raise ValidationError(BAD_CURSOR)
        return to_the(side, self.key, cursor.time, cursor.pk)

    def ordered(self, articles: QuerySet[Article], *, descending: bool) -> QuerySet[Article]:
        return articles.filter(self.condition).order_by(*("-" * descending + f for f in self.key))

    def cursors(self, articles: QuerySet[Article]) -> list[Cursor]:
        rows = articles.values_list(*map(F, reversed(self.key)))
        return [Cursor(pk, next(iter(time), None), self.letter) for pk, *time in rows]


@dataclass(frozen=True, slots=True)
class ByTime:
    articles: QuerySet[Article]
    parts: Sequence[Part]  # earliest first
    latest_first: bool = False
    # For a search: the list without it, and the list in a form that asks article by article.
    shortcut: tuple[QuerySet[Article], QuerySet[Article]] | None = None

    def places(self, after: Cursor | None, limit: int, backwards: bool = False) -> list[Cursor]:
        descending = self.latest_first != backwards
        found: list[Cursor] = []
        for part, condition in self._ahead(after, descending):
            if len(found) < limit:
                found += self._first(part, condition, limit - len(found), descending)
        return found

    def beyond(self, after: Cursor) -> Q:
        ahead = self._ahead(after, self.latest_first)
        return Q(*(part.condition & condition for part, condition in ahead), _connector=Q.OR)

    def cursor_of(self, article: QuerySet[Article]) -> Cursor | None:
        found = (row for part in self.parts for row in part.cursors(article.filter(part.condition)))
        return next(found, None)

    def _first(self, part: Part, condition: Q, limit: int, descending: bool) -> list[Cursor]:
        ahead = part.ordered(self.articles.filter(condition), descending=descending)
        if not self.shortcut:
            return part.cursors(ahead[:limit])
        # Sorting all matches of a common word takes long, but its page is among the nearest.
        unsearched, one_by_one = self.shortcut
        tried = min(limit * TRIED_FOR_EACH, MOST_TRIED)
        nearest = part.ordered(unsearched.filter(condition), descending=descending)
        while tried <= MOST_TRIED:
            found = part.cursors(one_by_one.filter(pk__in=nearest.values("pk")[:tried]))
            if len(found) >= limit or not nearest[tried:].exists():
                return sorted(found, key=attrgetter("time", "pk"), reverse=descending)[:limit]
            tried = widened(tried, len(found), limit)
        # No index has this order, or PostgreSQL would read the archive in the hope of a match.
        order = (OrderBy(Coalesce(field, field), descending) for field in part.key)
        return part.cursors(ahead.order_by(*order)[:limit])

    def _ahead(self, after: Cursor | None, descending: bool) -> list[tuple[Part, Q]]:
        parts = self.parts[::-1] if descending else self.parts
        if after is None:
            return [(part, Q()) for part in parts]
        letters = [part.letter for part in parts]
        if after.walk or after.part not in letters:
            raise ValidationError(BAD_CURSOR)
        first, *later = parts[letters.index(after.part) :]
        return [(first, first.beyond(after, descending=descending)), *((p, Q()) for p in later)]


def to_the(side: str, key: Sequence[str], time: Any, pk: Any) -> Q:
    """Compares (time, id) pairs in a way that an index on them can serve."""
    time_is, id_is = (f"{field}__{side}" for field in key)
    return Q((f"{time_is}e", time)) & (Q((time_is, time)) | Q((id_is, pk)))
