"""The links that lead from one list to another."""

from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse

from processing.admin.review.article_list import OF_AN_ANALYSIS, TITLES, ArticleList, count_label
from processing.models import Topic, Verdict
from processing.models.ranking import WHOLE_QUEUE, WITHOUT_TOPIC
from processing.query.filters import NO_TOPIC, Status
from processing.query.memberships import waiting_by_topic
from processing.query.paging import BEST, Order

DOWNLOADS = {"csv": "CSV", "jsonl": "JSON Lines", "ris": "RIS, for Zotero"}

# The filter that divides a status further, and a label for each of its values.
DIVISIONS: dict[str, tuple[str, dict[str, str]]] = {
    Status.TO_CHECK: (
        "verdict",
        {"": "All", Verdict.RELEVANT: "Model says relevant", Verdict.NOT_RELEVANT: "Not relevant"},
    ),
    Status.RELEVANT: ("checked", {"": "All", "yes": "People’s picks", "no": "A model’s"}),
}


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    url: str
    current: bool = False
    count: str = ""


@dataclass(frozen=True, slots=True)
class Navigation:
    """The part that holds counts, which change with every decision."""

    tabs: list[Choice]
    topics: list[Choice]

    @classmethod
    def of(cls, shown: ArticleList) -> Self:
        return cls(_tabs(shown), _topics(shown))


def orders(shown: ArticleList) -> list[Choice]:
    labels = {
        BEST: shown.filter.search and "Best match",
        Order.LIKELY: (shown.can_rank or shown.order == Order.LIKELY) and "Likeliest",
        Order.NEWEST: "Newest",
        Order.OLDEST: "Oldest",
        Order.DECIDED: shown.filter.needs_analysis and "Earliest decided",
    }
    return [
        Choice(label, shown.changed("" if order == BEST else order).url(), order == shown.order)
        for order, label in labels.items()
        if label
    ]


def divisions(shown: ArticleList) -> list[Choice]:
    part, labels = DIVISIONS.get(shown.filter.status or "", ("", {}))
    return [
        Choice(
            label,
            shown.changed(shown.chosen_order, **{part: value}).url(),
            value == (getattr(shown.filter, part) or ""),
        )
        for value, label in labels.items()
    ]


def ways_out(shown: ArticleList, user: User) -> list[Choice]:
    """Downloads, and the pages that hand articles on."""
    downloads = [
        Choice(f"Download as {label}", shown.url("export", format))
        for format, label in DOWNLOADS.items()
    ]
    return [
        *downloads,
        *_page(user, "Follow as a feed", "add_feed", "feed_add", list=urlencode(shown.query)),
        *_page(user, "Import articles", "add_articleimport", "articleimport_add"),
    ]


def briefing_link(shown: ArticleList, user: User) -> list[Choice]:
    if shown.filter.status != Status.RELEVANT:
        return []
    return _page(user, "Make a briefing", "view_briefing", "briefing_changelist")


def _page(user: User, label: str, permission: str, view: str, **query: Any) -> list[Choice]:
    url = reverse(f"admin:processing_{view}", query=query)
    return [Choice(label, url)] if user.has_perm(f"processing.{permission}") else []


def _tabs(shown: ArticleList) -> list[Choice]:
    """Those that mean work say how much, where that is cheap to count."""
    tabs = []
    for status, title in TITLES.items():
        current = status == (shown.filter.status or "")
        if current:
            other = shown
        elif status == Status.AWAITING:
            other = shown.changed(status=status, **dict.fromkeys(OF_AN_ANALYSIS, ""))
        else:
            other = shown.changed(status=status, verdict="", checked="")
        cheap = not other.narrowing or (current and not shown.filter.search)
        size = other.size if other.is_worklist and cheap else 0
        tabs.append(Choice(title, other.url(), current, count_label(size) if size else ""))
    return tabs


def _topics(shown: ArticleList) -> list[Choice]:
    topics = list(Topic.objects.values_list("pk", "name"))
    if not topics:
        return []
    counted = shown.filter.is_queue and shown.narrowing.keys() <= {"topic"}
    waiting = waiting_by_topic() if counted else {}

    def choice(label: str, typed: str, scope: Any, count: int | None = None) -> Choice:
        url = shown.changed(shown.chosen_order, topic=typed).url()
        number = "" if count is None else count_label(count)
        return Choice(label, url, scope == shown.filter.scope, number)

    return [
        choice("All topics", "", WHOLE_QUEUE),
        *(choice(name, name, pk, waiting.get(pk)) for pk, name in topics),
        choice("No topic", NO_TOPIC, WITHOUT_TOPIC, waiting.get(None)),
    ]
