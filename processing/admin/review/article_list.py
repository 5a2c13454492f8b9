"""A filtered list of articles as a reviewer goes through it: its order, pages and addresses."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode
from uuid import UUID

from django.http import QueryDict
from django.urls import reverse

from processing.query.filters import ArticleFilter, Status
from processing.query.memberships import MOST_COUNTED
from processing.query.paging import BEST, Cursor, Order, Walk
from processing.ranking.scores import is_ranked

PAGE_SIZE = 30

# The query string's name for each part of the filter.
FILTER_PARAMETERS = {
    "q" if part.name == "search" else part.name: part.name for part in fields(ArticleFilter)
}
# These would leave the queue empty.
OF_AN_ANALYSIS = ("tag", "reviewer", "verdict", "checked", "decided_since", "decided_until")
# A page starts after a cursor or ends before one. `at` is the place of a single article.
CURSOR_PARAMETERS = ("at", "after", "before")

TITLES: dict[str, str] = {
    Status.AWAITING: "Queue",
    Status.TO_CHECK: "To check",
    Status.RELEVANT: "Relevant",
    Status.NOT_RELEVANT: "Not relevant",
    "": "All articles",
}


@dataclass(frozen=True, slots=True)
class ListPage:
    places: list[Cursor]
    start: Cursor | None = None  # the page can be shown again by starting after this
    has_previous: bool = False
    has_next: bool = False


@dataclass(frozen=True)
class ArticleList:
    """Its methods raise ValidationError for a filter, an order or a cursor that means nothing."""

    filter: ArticleFilter
    chosen_order: str = ""
    cursor: str = ""  # the one in the address

    @classmethod
    def from_query(cls, query: QueryDict) -> Self:
        typed = {part: query.get(name, "").strip() for name, part in FILTER_PARAMETERS.items()}
        cursor = next(filter(None, map(query.get, CURSOR_PARAMETERS)), "")
        return cls(ArticleFilter(**typed), query.get("order", "").strip(), cursor)

    def changed(self, order: str = "", **parts: Any) -> Self:
        return type(self)(replace(self.filter, **parts), order)

    @property
    def title(self) -> str:
        return TITLES.get(self.filter.status or "", TITLES[""])

    @property
    def is_worklist(self) -> bool:
        return self.filter.status in (Status.AWAITING, Status.TO_CHECK)

    @property
    def narrowing(self) -> dict[str, Any]:
        """The filters besides the status, by their names in the query string."""
        values = {name: getattr(self.filter, part) for name, part in FILTER_PARAMETERS.items()}
        return {name: value for name, value in values.items() if value and name != "status"}

    @property
    def query(self) -> dict[str, Any]:
        values = {"status": self.filter.status, **self.narrowing, "order": self.chosen_order}
        return {name: value for name, value in values.items() if value}

    def url(self, view: str = "changelist", *args: Any, **extra: Any) -> str:
        """The address of one of the reviewer's views, under this list's filters and order."""
        query = urlencode(self.query | {name: value for name, value in extra.items() if value})
        return reverse(f"admin:processing_article_{view}", args=args) + (query and f"?{query}")

    @cached_property
    def can_rank(self) -> bool:
        return self.filter.is_queue and is_ranked(self.filter.scope)

    @cached_property
    def order(self) -> str:
        if self.chosen_order:
            return self.chosen_order
        if self.filter.search:
            return BEST
        # The first scores may arrive between two pages. A list keeps the order that it began in.
        if Cursor.parse(self.cursor).walk if self.cursor else self.can_rank:
            return Order.LIKELY
        return Order.OLDEST if self.is_worklist else Order.NEWEST

    @cached_property
    def walk(self) -> Walk:
        return Walk(self.filter, self.order, once_per_story=bool(self.filter.status))

    @cached_property
    def size(self) -> int:
        """Counting stops one past MOST_COUNTED."""
        return self.walk.count(MOST_COUNTED + 1)

    def page(self, after: Cursor | None = None) -> ListPage:
        places = self.walk.places(after, PAGE_SIZE + 1)
        if not places:
            return ListPage([], after, has_previous=bool(after and self.size))
        has_previous = bool(after and self._before(places[0]))
        start = after or places[0].start
        return ListPage(places[:PAGE_SIZE], start, has_previous, len(places) > PAGE_SIZE)

    def page_before(self, end: Cursor) -> ListPage:
        places = self.walk.places(end, PAGE_SIZE + 1, backwards=True)
        if not places:
            return self.page(end.start)
        has_previous = len(places) > PAGE_SIZE
        start = places.pop() if has_previous else end.start
        return ListPage(places[::-1], start, has_previous, has_next=True)

    def start_of_page_with(self, place: Cursor, left_at: Cursor | None) -> Cursor | None:
        """The page that the reviewer left, unless they have since gone past it."""
        page = self.page(left_at)
        before = self._before(place)
        shown = {other.pk for other in page.places}
        is_there = place.pk in shown or bool(before and before.pk in shown and not page.has_next)
        return left_at if is_there else before or place.start

    def neighbour(self, pk: UUID, place: Cursor | None, *, backwards: bool) -> Cursor | None:
        """The article need not be in the list any more."""
        place = place or self.walk.cursor_of(pk)
        if backwards and not place:
            return None
        places = self.walk.places(place, 1 if place else 2, backwards)
        return next((other for other in places if other.pk != pk), None)

    def _before(self, place: Cursor) -> Cursor | None:
        return next(iter(self.walk.places(place, 1, backwards=True)), None)


def cursor_in(query: QueryDict, name: str) -> Cursor | None:
    return Cursor.parse(typed) if (typed := query.get(name)) else None


def count_label(count: int) -> str:
    return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"
