"""Which articles are meant: one definition for the admin, the export and the API."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet, TextChoices

from processing.models import Analysis, Article, Origin, SourceType, Topic, Verdict
from processing.models.analysis import Tagging, tag_key
from processing.models.membership import SourceMembership, TopicMembership
from processing.models.ranking import WHOLE_QUEUE, WITHOUT_TOPIC
from processing.models.topic import NO_TOPIC
from processing.query.memberships import HAS_NO_TOPIC
from processing.query.relations import Relation, joined
from processing.query.values import Day, choice, ids_named, period, username, yes_or_no
from processing.search import matching
from processing.search.query import check_limits
from processing.text.cleaning import one_line

__all__ = ["MEANINGS", "NO_TOPIC", "ArticleFilter", "Status"]


class Status(TextChoices):
    AWAITING = "awaiting", "Awaiting analysis"
    TO_CHECK = "to_check", "To check"
    RELEVANT = "relevant", "Relevant"
    NOT_RELEVANT = "not_relevant", "Not relevant"


MEANINGS = {
    "topic": f"A topic's name, or {NO_TOPIC}.",
    "source": "A source's name.",
    "type": f"One of {', '.join(SourceType.values)}.",
    "since": "Collected on or after this day or moment, such as 2026-05-29.",
    "until": "Collected on or before this day or moment.",
    "search": "Words to search for, as in the article list.",
    "status": f"One of {', '.join(Status.values)}.",
    "tag": "A tag of the analysis.",
    "reviewer": "The username of the person who decided.",
    "verdict": f"One of {', '.join(Verdict.values)}, whether a person or a model gave it.",
    "checked": "yes for a person's analyses, no for a model's that nobody has checked.",
    "decided_since": "Decided on or after this day or moment.",
    "decided_until": "Decided on or before this day or moment.",
    "published_since": "Published on or after this day or moment.",
    "published_until": "Published on or before this day or moment.",
}


@dataclass(frozen=True)
class ArticleFilter:
    """Values as people type them; see MEANINGS. An empty one does not filter."""

    topic: str | None = None
    source: str | None = None
    type: str | None = None
    since: Day = None
    until: Day = None
    status: str | None = None
    search: str | None = None
    tag: str | None = None
    reviewer: str | None = None
    verdict: str | None = None
    checked: str | bool | None = None
    decided_since: Day = None
    decided_until: Day = None
    published_since: Day = None
    published_until: Day = None

    def apply(
        self, articles: QuerySet[Article], *, by_decision: bool = False, one_by_one: bool = False
    ) -> QuerySet[Article]:
        """Raises ValidationError for a value that means nothing.

        Order the result by the aliases `collected` and `tie`. They equal `scraped_at` and `id`,
        but come from the table whose index serves this filter. Say if it will be ordered
        `by_decision` instead. For `one_by_one`, see `matching`.
        """
        leader = self._leader(by_decision)
        articles = joined(articles, self._relations, leader).filter(self._conditions)
        return matching(articles, self.words, one_by_one=one_by_one) if self.words else articles

    @cached_property
    def words(self) -> str:
        check_limits(typed := (self.search or "").strip())
        return typed

    @cached_property
    def scope(self) -> UUID:
        """Whose scores rank these articles."""
        if not self.topic:
            return WHOLE_QUEUE
        if self.topic.strip().lower() == NO_TOPIC:
            return WITHOUT_TOPIC
        return UUID(str(ids_named(Topic, self.topic)[0]))

    @property
    def is_queue(self) -> bool:
        return self._status == Status.AWAITING

    @property
    def is_whole_queue(self) -> bool:
        """Of all articles, or of one topic."""
        given = {name for name in MEANINGS if getattr(self, name) not in (None, "")}
        return self.is_queue and given <= {"status", "topic"}

    @property
    def needs_analysis(self) -> bool:
        """Whether only analysed articles can pass."""
        return bool(self._of_analysis or self.tag)

    @cached_property
    def _status(self) -> str | None:
        return choice(Status, self.status, "a status") if self.status else None

    @cached_property
    def _conditions(self) -> Q:
        conditions = period("collected", self.since, self.until)
        conditions &= period("published_at", self.published_since, self.published_until)
        if self.type:
            conditions &= Q(source=choice(SourceType, self.type, "a type"))
        if self.is_queue:
            conditions &= Q(awaiting=True)
        return conditions & HAS_NO_TOPIC if self.scope == WITHOUT_TOPIC else conditions

    @cached_property
    def _of_analysis(self) -> Relation | None:
        values: list[tuple[str, object]] = []
        if self._status == Status.TO_CHECK:
            values.append(("unchecked", True))
        if self.checked is not None and self.checked != "":
            values.append(("unchecked", not yes_or_no(self.checked)))
        # No index serves `iexact`, so the far smaller one of the unchecked is read.
        verdict_is = "verdict__iexact" if ("unchecked", True) in values else "verdict"
        if self._status in Verdict.values:
            values.append((verdict_is, self._status))
        if self.verdict:
            values.append((verdict_is, choice(Verdict, self.verdict, "a verdict")))
        if self.reviewer:
            values.append(("username", username(self.reviewer)))
        if not (values or self.decided_since or self.decided_until):
            return None
        decided = (self.decided_since, self.decided_until)
        return Relation(Analysis, "analysis", values, decided)

    @cached_property
    def _relations(self) -> list[Relation]:
        """The narrower kinds come first."""
        relations = []
        waiting = [("awaiting", True)] if self.is_queue else []
        if self.source:
            origins = ids_named(Origin, self.source)
            values = [("origin__in", origins), *waiting]
            relations.append(
                Relation(
                    SourceMembership, "source_memberships", values, may_repeat=len(origins) > 1
                )
            )
        if self.tag:
            key = tag_key(one_line(self.tag))
            relations.append(Relation(Tagging, "taggings", [("key", key)], is_dated=False))
        if self.scope not in (WHOLE_QUEUE, WITHOUT_TOPIC):
            values = [("topic", self.scope), *waiting]
            relations.append(Relation(TopicMembership, "topic_memberships", values))
        return [*relations, self._of_analysis] if self._of_analysis else relations

    def _leader(self, by_decision: bool) -> Relation | None:
        """A relation with few rows, or else one whose index has the order."""
        ordered = [each for each in self._relations if each.is_dated and not each.may_repeat]
        if by_decision:
            ordered = [each for each in ordered if each is self._of_analysis]
        if ordered != self._relations or ordered[1:]:  # there is a choice
            ordered = [each for each in self._relations if each.is_small] + ordered
        return next(iter(ordered), None)
