"""Pages through a list by a time. A page costs the same at any depth, and holds still."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet

from processing.models import Article
from processing.query.cursor import BAD_CURSOR, Cursor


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

    def cursors(self, articles: QuerySet[Article], limit: int, *, descending: bool) -> list[Cursor]:
        ordered = articles.filter(self.condition).order_by(
            *("-" * descending + field for field in self.key)
        )
        rows = ordered.values_list(*map(F, reversed(self.key)))[:limit]
        return [Cursor(*row, part=self.letter) for row in rows]  # type: ignore[misc]


@dataclass(frozen=True, slots=True)
class ByTime:
    articles: QuerySet[Article]
    parts: Sequence[Part]  # earliest first
    latest_first: bool = False

    def places(self, after: Cursor | None, limit: int, backwards: bool) -> list[Cursor]:
        descending = self.latest_first != backwards
        found: list[Cursor] = []
        for part, condition in self._ahead(after, descending):
            if len(found) < limit:
                articles = self.articles.filter(condition)
                found += part.cursors(articles, limit - len(found), descending=descending)
        return found

    def rest(self, after: Cursor) -> QuerySet[Article]:
        ahead = self._ahead(after, self.latest_first)
        return self.articles.filter(Q(*(p.condition & c for p, c in ahead), _connector=Q.OR))

    def cursor_of(self, article: QuerySet[Article]) -> Cursor | None:
        found = (row for part in self.parts for row in part.cursors(article, 1, descending=False))
        return next(found, None)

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
