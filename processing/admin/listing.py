"""A filtered list of articles as the desk walks it: its order, its pages and its addresses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.http import QueryDict
from django.urls import reverse

from processing.models import Article
from processing.query.filters import ArticleFilter, Status
from processing.query.paging import (
    DEEPEST_RANK,
    Cursor,
    earlier_than_outer,
    first_cursors,
    in_order,
)
from processing.search import Hit, find

PAGE_SIZE = 30
MOST_COUNTED = 500  # going further would read more and more of the archive

# The query string's name for each part of the filter.
FILTER_PARAMETERS = {
    **{name: name for name in ("status", "topic", "source", "type", "since", "until")},
    "q": "search",
}
PLACE_PARAMETERS = ("after", "before", "rank")


@dataclass(frozen=True, slots=True)
class Place:
    """An article in a list. A search also says how it matched."""

    pk: UUID
    hit: Hit | None = None
    rank: int | None = None


@dataclass(frozen=True, slots=True)
class Page:
    places: list[Place]
    previous_url: str = ""
    next_url: str = ""


@dataclass(frozen=True, slots=True)
class Tally:
    number: int
    more: bool = False  # whether counting stopped there

    def __str__(self) -> str:
        return f"{self.number:,}{'+' * self.more}"


@dataclass(frozen=True)
class Listing:
    filter: ArticleFilter

    @classmethod
    def from_query(cls, query: QueryDict) -> Self:
        typed = {field: query.get(name, "").strip() for name, field in FILTER_PARAMETERS.items()}
        return cls(ArticleFilter(**typed))

    def changed(self, **parts: str) -> Self:
        return replace(self, filter=replace(self.filter, **parts))

    @property
    def is_worklist(self) -> bool:
        """These show a story once, and the oldest first, so that arrivals move nothing."""
        return self.filter.status in (Status.AWAITING, Status.TO_CHECK)

    @property
    def parameters(self) -> dict[str, Any]:
        values = {name: getattr(self.filter, field) for name, field in FILTER_PARAMETERS.items()}
        return {name: value for name, value in values.items() if value}

    @property
    def is_narrowed(self) -> bool:
        return bool(self.parameters.keys() - {"status"})

    @property
    def query_string(self) -> str:
        return f"?{urlencode(self.parameters)}" if self.parameters else ""

    def url(self, view: str = "changelist", *args: Any, **extra: Any) -> str:
        """The address of one of the desk's views, under this list's filters."""
        extra = {name: value for name, value in extra.items() if value is not None}
        query = urlencode(self.parameters | extra)
        return reverse(f"admin:processing_article_{view}", args=args) + (query and f"?{query}")

    @cached_property
    def articles(self) -> QuerySet[Article]:
        """Every copy that passes the filter, in order."""
        articles = self.filter.apply(Article.objects.all())
        return in_order(articles, self.filter.status, newest_first=not self.is_worklist)

    @cached_property
    def tally(self) -> Tally:
        number = self._folded(self.articles).values("pk")[: MOST_COUNTED + 1].count()
        return Tally(min(number, MOST_COUNTED), more=number > MOST_COUNTED)

    def page(self, query: QueryDict) -> Page:
        if self.filter.search:
            return self._ranked_page(rank_in(query))
        backwards = bool(query.get("before"))
        cursor = query.get("before") or query.get("after")
        found = self._beyond(Cursor.parse(cursor) if cursor else None, not backwards, PAGE_SIZE + 1)
        shown, more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
        if backwards and not more:
            return self.page(QueryDict())
        if not shown:
            return Page([], previous_url=self.url() if cursor else "")
        if backwards:
            shown.reverse()
        return Page(
            [Place(row.pk) for row in shown],
            previous_url=self.url(before=shown[0]) if cursor else "",
            next_url=self.url(after=shown[-1]) if more else "",
        )

    def neighbour(self, article: Article, rank: int, *, forwards: bool) -> Place | None:
        """The article need not be in the list any more. `rank` is where a search showed it."""
        if not self.filter.search:
            found = self._beyond(Cursor(article.pk, article.scraped_at), forwards, 1)
            places = [Place(row.pk) for row in found]
        elif forwards:
            places = self._ranked(rank, 2)
        else:
            places = self._ranked(rank - 1, 1) if rank else []
        return next((place for place in places if place.pk != article.pk), None)

    def _beyond(self, cursor: Cursor | None, forwards: bool, limit: int) -> list[Cursor]:
        articles, newest_first = self._folded(self.articles), forwards != self.is_worklist
        return first_cursors(
            in_order(articles, self.filter.status, newest_first=newest_first, after=cursor), limit
        )

    def _folded(self, articles: QuerySet[Article]) -> QuerySet[Article]:
        """A story is stood for by the first of its copies that passes the filter."""
        if not self.is_worklist:
            return articles
        # Given the filter directly, SQLite would look for copies among a whole topic or source.
        passes = Exists(self.articles.filter(pk=OuterRef("pk")))
        copies = Article.objects.filter(earlier_than_outer(), passes, story=OuterRef("story"))
        return articles.filter(~Exists(copies))

    def _ranked(self, offset: int, limit: int) -> list[Place]:
        among = self._folded(self.changed(search="").articles).only("pk")
        hits = find(among, self.filter.search or "", offset=offset, limit=limit)
        return [Place(hit.article.pk, hit, rank) for rank, hit in enumerate(hits, offset)]

    def _ranked_page(self, rank: int) -> Page:
        found = self._ranked(rank, PAGE_SIZE + 1)
        more = len(found) > PAGE_SIZE and rank + PAGE_SIZE < DEEPEST_RANK
        return Page(
            found[:PAGE_SIZE],
            previous_url=self.url(rank=max(rank - PAGE_SIZE, 0)) if rank else "",
            next_url=self.url(rank=rank + PAGE_SIZE) if more else "",
        )


def rank_in(query: QueryDict) -> int:
    typed = query.get("rank", "")[:9]
    return min(int(typed), DEEPEST_RANK) if typed.isdecimal() else 0
