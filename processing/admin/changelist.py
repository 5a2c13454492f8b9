"""The admin's change list, paged by cursor and filtered by ArticleFilter."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import IGNORED_PARAMS, ChangeList
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest

from processing.admin.cards import Card, cards_for
from processing.admin.listing import FILTER_PARAMETERS, PLACE_PARAMETERS, Listing, Page, Tally
from processing.models import Article, SourceType, Topic
from processing.query.filters import NO_TOPIC, Status

TITLES: dict[str, str] = {
    Status.AWAITING: "Queue",
    Status.TO_CHECK: "To check",
    Status.RELEVANT: "Relevant",
    Status.NOT_RELEVANT: "Not relevant",
    "": "All articles",
}


@dataclass(frozen=True, slots=True)
class Tab:
    title: str
    url: str
    current: bool
    tally: Tally | None


def title_of(listing: Listing) -> str:
    return TITLES.get(listing.filter.status or "", TITLES[""])


def tabs_for(listing: Listing) -> list[Tab]:
    """The list under each status. Those that mean work say how much, where that is cheap."""
    tabs = []
    for status, title in TITLES.items():
        current = status == listing.filter.status
        other = listing if current else listing.changed(status=status)
        cheap = not listing.is_narrowed or (current and not listing.filter.search)
        counted = other.is_worklist and cheap
        tabs.append(Tab(title, other.url(), current, other.tally if counted else None))
    return tabs


class ArticleChangeList(ChangeList):
    types = SourceType.choices
    error = ""

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        if self.params.keys() - {*FILTER_PARAMETERS, *PLACE_PARAMETERS, *IGNORED_PARAMS}:
            raise IncorrectLookupParameters
        self.listing = Listing.from_query(request.GET)
        try:
            return self.listing.articles
        except ValidationError as error:
            self.error = error.messages[0]
            return Article.objects.none()

    def get_results(self, request: HttpRequest) -> None:
        self.page, self.result_count = Page([]), 0
        # An action needs the queryset alone.
        if not self.error and request.method != "POST":
            try:
                self.page = self.listing.page(request.GET)
            except ValidationError as error:
                self.error = error.messages[0]
            self.result_count = self.tally.number + self.tally.more
        self.result_list = self.page.places

    @cached_property
    def tally(self) -> Tally:
        page = self.page
        if page.places and page.places[-1].rank is not None:  # a search is not run twice
            return Tally(page.places[-1].rank + 1, more=bool(page.next_url))
        return self.listing.tally if page.previous_url or page.next_url else Tally(len(page.places))

    @cached_property
    def cards(self) -> list[Card]:
        return cards_for(self.page.places, self.listing)

    @property
    def heading(self) -> str:
        return title_of(self.listing)

    @property
    def tabs(self) -> list[Tab]:
        return tabs_for(self.unfiltered if self.error else self.listing)

    @property
    def unfiltered(self) -> Listing:
        blank = dict.fromkeys(FILTER_PARAMETERS.values(), "")
        status = self.listing.filter.status
        return self.listing.changed(**blank | {"status": status if status in Status.values else ""})

    @property
    def any_status(self) -> Listing:
        return self.listing.changed(status="")

    @property
    def topics(self) -> list[tuple[str, str, bool]]:
        """Each choice's value and label, and whether the list is filtered by it."""
        chosen = (self.listing.filter.topic or "").casefold()
        topics = Topic.objects.values_list("pk", "name")
        named = [(name, name, chosen in (name.casefold(), str(pk))) for pk, name in topics]
        return [*named, (NO_TOPIC, "No topic", chosen == NO_TOPIC)]

    @property
    def source_name(self) -> str:
        """Other pages link here by a source's id."""
        typed = self.listing.filter.source or ""
        by_id = typed.isdecimal() and self.cards
        return self.cards[0].article.origin.name if by_id else typed

    @property
    def downloads(self) -> dict[str, str]:
        formats = {"CSV": "csv", "JSON Lines": "jsonl"}
        return {label: self.listing.url("export", format) for label, format in formats.items()}
