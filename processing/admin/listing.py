"""A filtered list of articles as the desk walks it: its order, its pages and its addresses."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict
from django.urls import reverse

from processing.filters import ArticleFilter, Status
from processing.models import Article
from processing.search import Hit, find

PAGE_SIZE = 50
# Going further would read more and more of the archive.
MOST_COUNTED = 500
DEEPEST_RANK = 1000

# The query string's name for each part of the filter.
FILTER_PARAMETERS = {
    **{name: name for name in ("status", "topic", "source", "type", "since", "until")},
    "q": "search",
}
PLACE_PARAMETERS = ("after", "before", "rank")
_ARTICLE_KEY = ("scraped_at", "id")
_STAMP = "%Y%m%d%H%M%S%f"


@dataclass(frozen=True, slots=True)
class Place:
    """Where an article stands in a list."""

    pk: UUID
    scraped_at: datetime | None
    hit: Hit | None = None
    rank: int | None = None

    @classmethod
    def parse(cls, cursor: str) -> Self:
        stamp, _, pk = cursor.partition("-")
        try:
            return cls(UUID(pk), datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC))
        except ValueError:
            raise ValidationError("This link to a page of the list is damaged.") from None

    @property
    def cursor(self) -> str:
        return (
            f"{self.scraped_at.astimezone(UTC):{_STAMP}}-{self.pk.hex}" if self.scraped_at else ""
        )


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
        return self.filter.apply(Article.objects.order_by(*self._order(forwards=True)))

    @cached_property
    def tally(self) -> Tally:
        number = self._folded(self.articles).values("pk")[: MOST_COUNTED + 1].count()
        return Tally(min(number, MOST_COUNTED), more=number > MOST_COUNTED)

    def page(self, query: QueryDict) -> Page:
        if self.filter.search:
            return self._ranked_page(rank_in(query))
        backwards = bool(query.get("before"))
        cursor = query.get("before") or query.get("after")
        found = self._beyond(Place.parse(cursor) if cursor else None, not backwards, PAGE_SIZE + 1)
        places, more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
        if backwards and not more:
            return self.page(QueryDict())
        if not places:
            return Page([], previous_url=self.url() if cursor else "")
        if backwards:
            places.reverse()
        return Page(
            places,
            previous_url=self.url(before=places[0].cursor) if cursor else "",
            next_url=self.url(after=places[-1].cursor) if more else "",
        )

    def neighbour(self, article: Article, rank: int, *, forwards: bool) -> Place | None:
        """The article need not be in the list any more. `rank` is where a search showed it."""
        if not self.filter.search:
            places = self._beyond(Place(article.pk, article.scraped_at), forwards, 1)
        elif forwards:
            places = self._ranked(rank, 2)
        else:
            places = self._ranked(rank - 1, 1) if rank else []
        return next((place for place in places if place.pk != article.pk), None)

    @property
    def _key(self) -> tuple[str, str]:
        """The same order either way, read from the table whose index also holds the status."""
        analysed = self.filter.status and self.filter.status != Status.AWAITING
        return ("analysis__scraped_at", "analysis__article_id") if analysed else _ARTICLE_KEY

    def _order(self, forwards: bool) -> list[str]:
        return [field if forwards == self.is_worklist else f"-{field}" for field in self._key]

    def _beyond(self, place: Place | None, forwards: bool, limit: int) -> list[Place]:
        articles = self._folded(self.articles).order_by(*self._order(forwards))
        if place and place.scraped_at:
            side = "gt" if forwards == self.is_worklist else "lt"
            articles = articles.filter(_to_the(side, self._key, place.scraped_at, place.pk))
        return [Place(*row) for row in articles.values_list("pk", "scraped_at")[:limit]]

    def _folded(self, articles: QuerySet[Article]) -> QuerySet[Article]:
        """A story is stood for by the first of its copies that passes the filter."""
        if not self.is_worklist:
            return articles
        earlier = _to_the("lt", _ARTICLE_KEY, OuterRef("scraped_at"), OuterRef("pk"))
        # Given the filter directly, SQLite would look for copies among a whole topic or source.
        passes = Exists(self.articles.filter(pk=OuterRef("pk")))
        copies = Article.objects.filter(earlier, passes, story=OuterRef("story"))
        return articles.filter(~Exists(copies))

    def _ranked(self, offset: int, limit: int) -> list[Place]:
        among = self._folded(self.changed(search="").articles).only("pk")
        hits = find(among, self.filter.search or "", offset=offset, limit=limit)
        return [Place(hit.article.pk, None, hit, rank) for rank, hit in enumerate(hits, offset)]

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


def _to_the(side: str, key: tuple[str, str], scraped_at: Any, pk: Any) -> Q:
    """Compares (scraped_at, id) pairs in a way that an index on them can serve."""
    time_is, id_is = (f"{field}__{side}" for field in key)
    return Q((f"{time_is}e", scraped_at)) & (Q((time_is, scraped_at)) | Q((id_is, pk)))
