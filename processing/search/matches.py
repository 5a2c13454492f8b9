"""Finds a search's newest matches among some articles, without listing all the others."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from processing.models import Article, SearchEntry
from processing.search.engines import engine
from processing.search.terms import ERA, Query

FEWEST_ERAS, MOST_ERAS = 4, 300
COMMON = 20  # matches in the fewest eras
FEW_ARTICLES = 5000


@dataclass(frozen=True)
class Matches:
    articles: QuerySet[Article]

    def newest(self, query: Query, count: int) -> list[int]:
        """The ids of their entries. The latest eras are tried first, and then more of them."""
        listed = Q(Exists(self.articles.filter(pk=OuterRef("article"))))
        tried = FEWEST_ERAS
        while tried < min(self._eras, MOST_ERAS):
            recent = engine().condition(query, range(self._eras - tried, self._eras))
            found = _newest(recent & listed, count)
            if len(found) == count:
                return found
            if tried == FEWEST_ERAS and len(_newest(recent, COMMON)) == COMMON and self._are_few:
                return _newest(Q(article__in=self.articles.values("pk")) & query.in_text(), count)
            # At the rate just seen, so many eras hold enough, with half as much again to be safe.
            tried = ceil(1.5 * tried * count / (len(found) + 1))
        return _newest(engine().condition(query) & listed, count)

    @cached_property
    def _eras(self) -> int:
        return int(SearchEntry.objects.aggregate(last=Max("pk", default=0))["last"]) // ERA + 1

    @cached_property
    def _are_few(self) -> bool:
        """Then reading them is faster than asking about each match of a common word."""
        return not self.articles[FEW_ARTICLES:].exists()


def _newest(condition: Q, count: int) -> list[int]:
    entries = SearchEntry.objects.filter(condition).order_by(engine().NEWEST_FIRST)
    return list(entries.values_list("pk", flat=True)[:count])
