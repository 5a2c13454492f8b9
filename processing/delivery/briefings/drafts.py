"""Gathers a scope's next briefing. Reading a draft writes nothing."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from itertools import count
from typing import Self
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from processing.delivery.briefings.document import EXCERPT_LENGTH, BriefingItem, Document, Section
from processing.delivery.records import Record, records
from processing.models import Article, Topic, Verdict
from processing.models.briefing import ALL_TOPICS, BriefedArticle, Briefing
from processing.query.filters import ArticleFilter

FIRST_REACH = timedelta(days=7)
MOST_ITEMS = 1000
_COPIES_AT_ONCE = 2000


class Aside(StrEnum):
    HELD = "held"  # for the next briefing
    DROPPED = "dropped"  # for good


@dataclass(frozen=True)
class Draft:
    briefing: Briefing  # unsaved until someone changes it

    @classmethod
    def of(cls, topic: Topic | None) -> Self:
        scope = str(topic.pk) if topic else ALL_TOPICS
        latest = Briefing.objects.filter(scope=scope).defer("document").order_by("number").last()
        if latest and not latest.issued_at:
            return cls(latest)
        # The start stays where it was, so that what is held, or joins the topic late, is not lost.
        since = latest.since if latest else timezone.localdate() - FIRST_REACH
        number = latest.number + 1 if latest else 1
        return cls(Briefing(scope=scope, topic=topic, number=number, since=since))

    @cached_property
    def stories(self) -> dict[str, UUID]:
        """In the draft's order, each with the copy that stands for it."""
        place = {story: index for index, story in enumerate(self.briefing.order)}
        gathered = list(self._gathered.items())[:MOST_ITEMS]
        return dict(sorted(gathered, key=lambda pair: place.get(pair[0], len(place))))

    def document(self, only: Collection[str] | None = None) -> Document:
        """`only` leaves out all other stories."""
        by_topic: dict[str | None, list[BriefingItem]] = defaultdict(list)
        for record in self._records:
            story = record["story"]
            if story not in self.briefing.set_aside and (only is None or story in only):
                topic = None if self.briefing.topic else next(iter(record["topics"]), None)
                by_topic[topic].append(BriefingItem.of(record))
        topics = sorted(by_topic, key=lambda name: (name is None, (name or "").casefold()))
        return Document(
            title=str(self.briefing),
            introduction=self.briefing.introduction,
            topic=self.briefing.topic.name if self.briefing.topic else None,
            number=self.briefing.number,
            date=timezone.localdate().isoformat(),
            sections=[Section(topic, by_topic[topic]) for topic in topics],
            draft_notes=list(filter(None, [self.to_check_note, self.overflow_note])),
        )

    def items_set(self, aside: Aside) -> list[BriefingItem]:
        how = self.briefing.set_aside
        return [
            BriefingItem.of(record) for record in self._records if how.get(record["story"]) == aside
        ]

    @cached_property
    def to_check_note(self) -> str:
        # Told apart here, because for DISTINCT SQLite would read every story in the archive.
        stories = self._unbriefed(checked=False).values_list("story", flat=True)[: MOST_ITEMS + 1]
        if not (waiting := len(set(stories))):
            return ""
        if waiting == 1:
            return "1 story that a model found relevant waits to be checked, and is left out."
        number = f"At least {waiting:,}" if len(stories) > MOST_ITEMS else f"{waiting:,}"
        return f"{number} stories that a model found relevant wait to be checked, and are left out."

    @property
    def overflow_note(self) -> str:
        if len(self._gathered) <= MOST_ITEMS:
            return ""
        return f"A briefing holds {MOST_ITEMS:,} stories. Later decisions wait for the next."

    @cached_property
    def _gathered(self) -> dict[str, UUID]:
        """By decision, up to one more than fits."""
        picks = self._unbriefed(checked=True).filter(analysis__username__gt="")
        copies = picks.order_by("analysis__saved_at", "analysis__article_id").values_list(
            "story", "pk", "analysis__inherited"
        )
        found: dict[str, UUID] = {}
        for start in count(0, _COPIES_AT_ONCE):
            rows = copies[start : start + _COPIES_AT_ONCE]
            for story, pk, inherited in rows:
                if not inherited or str(story) not in found:  # the copy that was read is preferred
                    found[str(story)] = pk
            if len(rows) < _COPIES_AT_ONCE or len(found) > MOST_ITEMS:
                break
        return found

    @cached_property
    def _records(self) -> list[Record]:
        found = records(list(self.stories.values()), text_limit=2 * EXCERPT_LENGTH)
        return [record for record in found if record["analysis"]]  # one may have been undone since

    def _unbriefed(self, *, checked: bool) -> QuerySet[Article]:
        wanted = ArticleFilter(
            topic=str(self.briefing.topic_id or ""),
            verdict=Verdict.RELEVANT,
            checked=checked,
            decided_since=self.briefing.since,
        )
        briefed = BriefedArticle.objects.filter(
            scope=self.briefing.scope, article__story=OuterRef("story")
        )
        return wanted.apply(Article.objects.filter(~Exists(briefed), analysis__for_briefings=True))
