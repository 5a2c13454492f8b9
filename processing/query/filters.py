"""Which articles are meant: one definition for the admin, the export and the API."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import F, Q, QuerySet, TextChoices

from processing.models import Article, Origin, SourceType, Topic, Verdict
from processing.models.analysis import Tagging, tag_key
from processing.models.ranking import WHOLE_QUEUE, WITHOUT_TOPIC
from processing.models.topic import NO_TOPIC
from processing.query.memberships import HAS_NO_TOPIC
from processing.query.values import Day, choice, ids_named, period, username, yes_or_no
from processing.search import matching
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

    def apply(self, articles: QuerySet[Article], *, one_by_one: bool = False) -> QuerySet[Article]:
        """Raises ValidationError for a value that means nothing.

        The aliases `collected` and `tie` equal `scraped_at` and `id`, but are read from the table
        whose index gives this filter's articles in that order. See `matching` for `one_by_one`.
        """
        table = self._leading_table
        articles = articles.filter(self._conditions).alias(
            collected=F(f"{table}__scraped_at" if table else "scraped_at"),
            tie=F(f"{table}__article_id" if table else "id"),
        )
        articles = articles.filter(period("collected", self.since, self.until))
        return matching(articles, self.words, one_by_one=one_by_one) if self.words else articles

    @property
    def words(self) -> str:
        return (self.search or "").strip()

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
    def needs_analysis(self) -> bool:
        """Whether only analysed articles can pass."""
        return bool(self._of_analysis)

    @cached_property
    def _status(self) -> str | None:
        return choice(Status, self.status, "a status") if self.status else None

    @cached_property
    def _conditions(self) -> Q:
        conditions = self._of_analysis
        conditions &= period("published_at", self.published_since, self.published_until)
        if self.type:
            conditions &= Q(source=choice(SourceType, self.type, "a type"))
        if self.is_queue:
            conditions &= Q(awaiting=True)
        if self.scope == WITHOUT_TOPIC:
            conditions &= HAS_NO_TOPIC
        elif self.topic:
            conditions &= self._member("topic_memberships", topic=self.scope)
        if len(self._origins) == 1:
            conditions &= self._member("source_memberships", origin=self._origins[0])
        elif self._origins:  # namesakes: a join would list an article once for each
            members = Article.objects.filter(source_memberships__origin__in=self._origins)
            conditions &= Q(pk__in=members)
        return conditions

    @cached_property
    def _of_analysis(self) -> Q:
        conditions = period("analysis__saved_at", self.decided_since, self.decided_until)
        if self._status == Status.TO_CHECK:
            conditions &= Q(analysis__unchecked=True)
        elif self._status in Verdict.values:
            conditions &= Q(analysis__verdict=self._status)
        if self.verdict:
            conditions &= Q(analysis__verdict=choice(Verdict, self.verdict, "a verdict"))
        if self.checked is not None and self.checked != "":
            conditions &= Q(analysis__unchecked=not yes_or_no(self.checked))
        if self.tag and self.tag.strip():
            tagged = Tagging.objects.filter(key=tag_key(one_line(self.tag)))
            conditions &= Q(pk__in=tagged.values("article"))
        if self.reviewer:
            conditions &= Q(analysis__username=username(self.reviewer))
        return conditions

    @cached_property
    def _origins(self) -> list[int]:
        return ids_named(Origin, self.source) if self.source else []

    def _member(self, table: str, **values: object) -> Q:
        values |= {"awaiting": True} if self.is_queue else {}
        return Q(**{f"{table}__{field}": value for field, value in values.items()})

    @property
    def _leading_table(self) -> str:
        """The one that is likely to leave the fewest rows to read."""
        if len(self._origins) == 1:
            return "source_memberships"
        if self.scope not in (WHOLE_QUEUE, WITHOUT_TOPIC) and self._status != Status.TO_CHECK:
            return "topic_memberships"
        return "analysis" if self.needs_analysis else ""
