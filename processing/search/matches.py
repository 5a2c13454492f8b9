"""Finds a search's newest matches among some articles, without listing all the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from django.db.models import F, Max, OuterRef, Q, QuerySet

from processing.db.hints import exists_row_by_row
from processing.models import Article, SearchEntry
from processing.search.engines import engine
from processing.search.terms import ERA, Query

FEWEST_ERAS, MOST_ERAS = 4, 300
COMMON = 20  # matches in the fewest eras
FEW_ARTICLES = 5000  # reading so many is faster than asking about each match of a common word
MANY_ARTICLES = 40_000  # finding the eras of more would take longer than it saves


@dataclass(frozen=True)
class Matches:
    articles: QuerySet[Article]
    within: QuerySet[Article] | None = None  # a list that holds them all, and is quicker to read

    def newest(self, query: Query, count: int) -> list[int]:
        """The ids of their entries. The latest eras are tried first, and then more of them."""
        listed = exists_row_by_row(self.articles.filter(pk=OuterRef("article")))
        tried = FEWEST_ERAS
        while tried < min(len(self._eras), MOST_ERAS):
            recent = engine().condition(query, self._eras[-tried:])
            found = _newest(recent & listed, count)
            if len(found) == count:
                return found
            is_few = tried == FEWEST_ERAS and self._size <= FEW_ARTICLES
            if is_few and len(_newest(recent, COMMON)) == COMMON:
                return _newest(Q(article__in=self.articles.values("pk")) & query.in_text(), count)
            tried = widened(tried, len(found), count)
        eras = self._eras if len(self._eras) <= MOST_ERAS else ()
        return _newest(engine().condition(query, eras) & listed, count)

    @cached_property
    def _eras(self) -> Sequence[int]:
        """Those that can hold a match, in order. A queue lies in a few, whatever came before."""
        if self._size <= MANY_ARTICLES:
            entries = SearchEntry.objects.filter(article__in=self._list.values("pk"))
            return sorted(entries.values_list(F("pk") / ERA, flat=True).distinct())
        return range(SearchEntry.objects.aggregate(last=Max("pk", default=0))["last"] // ERA + 1)

    @cached_property
    def _size(self) -> int:
        return self._list.values("pk")[: MANY_ARTICLES + 1].count()

    @property
    def _list(self) -> QuerySet[Article]:
        return self.articles if self.within is None else self.within


def widened(tried: int, found: int, wanted: int) -> int:
    """How much holds enough at the rate just seen, with half as much again to be safe."""
    return ceil(1.5 * tried * wanted / (found + 1))


def _newest(condition: Q, count: int) -> list[int]:
    entries = SearchEntry.objects.filter(condition).order_by(engine().NEWEST_FIRST)
    return list(entries.values_list("pk", flat=True)[:count])
