"""Every source and topic that an article belongs to, its first ones included.

Triggers (see `processing.ingest.triggers`) add the first ones and keep the copied columns true.
"""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any, ClassVar
from uuid import UUID

from django.db import models, transaction

from processing.db import bulk
from processing.models.article import Article
from processing.models.origin import Origin
from processing.models.topic import Topic

PAIRS_AT_ONCE = 1000
COPIED = ("scraped_at", "awaiting", "story")

# Checking the article's key as well would slow storing, and a stray row shows in no list.
_UNCHECKED: dict[str, Any] = {"db_index": False, "db_constraint": False}


class Membership(models.Model):
    # The article's, so that one index gives a topic's or a source's list in order, or counts it.
    scraped_at = models.DateTimeField(null=True)
    awaiting = models.BooleanField()
    story = models.UUIDField()

    OWNER: ClassVar[str]

    class Meta:
        abstract = True

    @classmethod
    def add(
        cls, pairs: Iterable[tuple[UUID, Any]], update: Sequence[str] = (), **values: Any
    ) -> None:
        """Each pair is an article's id and an owner's. One that is there only gets `update`."""
        for some in batched(sorted(pairs), PAIRS_AT_ONCE):
            with transaction.atomic(savepoint=False):
                # Locked, or a decision taken at this moment would miss the new rows.
                articles = Article.objects.filter(pk__in=dict(some)).select_for_update(no_key=True)
                rows = articles.order_by("pk").values_list("pk", *COPIED)
                copied = {pk: (*row, *values.values()) for pk, *row in rows}
                bulk.insert(
                    cls,
                    ["article", cls.OWNER, *COPIED, *values],
                    [(pk, owner, *copied[pk]) for pk, owner in some if pk in copied],
                    unique=["article", cls.OWNER],
                    update=update,
                )


class SourceMembership(Membership):
    OWNER = "origin"

    pk = models.CompositePrimaryKey("article", "origin")
    article = models.ForeignKey(
        Article, models.CASCADE, related_name="source_memberships", **_UNCHECKED
    )
    origin = models.ForeignKey(Origin, models.CASCADE, related_name="memberships", **_UNCHECKED)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["origin", "scraped_at", "article", "awaiting"], name="origin_order"
            )
        ]

    def __str__(self) -> str:
        return f"{self.article_id} from {self.origin_id}"


class TopicMembership(Membership):
    OWNER = "topic"

    pk = models.CompositePrimaryKey("article", "topic")
    article = models.ForeignKey(
        Article, models.CASCADE, related_name="topic_memberships", **_UNCHECKED
    )
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="memberships", db_index=False)
    listed = models.BooleanField(default=True)  # else it lasts only while the search matches

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["topic", "scraped_at", "article"], name="topic_order"),
            # SQLite passes over a partial index that lacks the column of its condition.
            models.Index(
                fields=["topic", "scraped_at", "article", "story", "awaiting"],
                condition=models.Q(awaiting=True),
                name="topic_queue",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.article_id} in {self.topic_id}"
