"""Which articles are ranked together, and what they learn from."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from processing.keywords import KeywordFilter
from processing.models import Analysis, Article, Topic, Verdict
from processing.models.analysis import JUDGED
from processing.models.membership import TopicMembership
from processing.models.ranking import WITHOUT_TOPIC, Score
from processing.query.memberships import HAS_NO_TOPIC
from processing.search.query import parse

# The latest of each. They bound the time and memory of learning, whatever the archive's size.
MOST_RELEVANT = 3000
MOST_IRRELEVANT = 5000
MOST_UNJUDGED = 4000


@dataclass(frozen=True, slots=True)
class Examples:
    interest: str
    relevant: list[UUID]
    irrelevant: list[UUID]
    unjudged: list[UUID]  # waiting, dismissed unread, or analysed only by a model

    @property
    def ids(self) -> list[UUID]:
        return self.relevant + self.irrelevant + self.unjudged


@dataclass(frozen=True, slots=True)
class Scope:
    """A topic's articles. With no topic, those that have none, which learn from all verdicts."""

    topic: Topic | None

    @classmethod
    def all(cls) -> list[Scope]:
        return [*map(cls, Topic.objects.all()), cls(None)]

    def __str__(self) -> str:
        return self.topic.name if self.topic else "No topic"

    @property
    def id(self) -> UUID:
        return self.topic.pk if self.topic else WITHOUT_TOPIC

    @property
    def interest(self) -> str:
        """What the topic says that it wants, without what it excludes."""
        if not self.topic:
            return ""
        keywords = KeywordFilter(self.topic.keywords).wanted
        searched = [" ".join(term.words) for term in parse(self.topic.search).wanted]
        return "\n".join([self.topic.description, *keywords, *searched]).strip()

    def waiting(self, *, unscored: bool = False) -> QuerySet[Any, UUID]:
        """The ids of its articles in the queue, newest first."""
        ids, key = self._members(awaiting=True)
        score = Score.objects.filter(article=OuterRef(key), scope=self.id, awaiting=True)
        return ids.filter(~Exists(score)) if unscored else ids

    def strays(self) -> QuerySet[Score]:
        """Its scores of waiting articles that no longer belong to it."""
        topics = TopicMembership.objects.filter(article=OuterRef("article"))
        has_left = ~Exists(topics.filter(topic=self.topic)) if self.topic else Exists(topics)
        return Score.objects.filter(has_left, scope=self.id, awaiting=True)

    def examples(self) -> Examples | None:
        """None if there is nothing to learn from."""
        relevant = self._judged(Verdict.RELEVANT, MOST_RELEVANT)
        irrelevant = self._judged(Verdict.NOT_RELEVANT, MOST_IRRELEVANT)
        if not (relevant or irrelevant or self.interest):
            return None
        ids, key = self._members()
        unjudged = ids.filter(~Exists(Analysis.objects.filter(JUDGED, article=OuterRef(key))))
        return Examples(self.interest, relevant, irrelevant, list(unjudged[:MOST_UNJUDGED]))

    def _members(self, **conditions: bool) -> tuple[QuerySet[Any, UUID], str]:
        """Ids, newest first, and the name of their column."""
        rows = self.topic.memberships.all() if self.topic else Article.objects.filter(HAS_NO_TOPIC)
        key = "article_id" if self.topic else "pk"
        newest = rows.filter(**conditions).order_by("-scraped_at", f"-{key}")
        return newest.values_list(key, flat=True), key

    def _judged(self, verdict: Verdict, most: int) -> list[UUID]:
        """One copy of each story."""
        analyses = Analysis.objects.filter(JUDGED, verdict=verdict)
        if self.topic:
            analyses = analyses.filter(article__topic_memberships__topic=self.topic)
        latest = analyses.order_by("-saved_at", "-article_id")[:most]
        return list(dict(latest.values_list("article__story", "article")).values())
