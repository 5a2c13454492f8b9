"""Every source and topic that an article belongs to, its first ones included.

Triggers (see `processing.ingest.triggers`) add the first ones and keep the copied columns true.
"""

from typing import Any

from django.db import models

from processing.models.article import Article
from processing.models.origin import Origin
from processing.models.topic import Topic

# Checking the article's key as well would slow storing, and a stray row shows in no list.
_UNCHECKED: dict[str, Any] = {"db_index": False, "db_constraint": False}


class Membership(models.Model):
    # The article's, so that one index gives a topic's or a source's list in order.
    scraped_at = models.DateTimeField(null=True)
    awaiting = models.BooleanField()

    class Meta:
        abstract = True


def _indexes(owner: str) -> list[models.Index]:
    fields = [owner, "scraped_at", "article"]
    return [
        models.Index(fields=fields, name=f"{owner}_order"),
        models.Index(fields=fields, condition=models.Q(awaiting=True), name=f"{owner}_queue"),
    ]


class SourceMembership(Membership):
    pk = models.CompositePrimaryKey("article", "origin")
    article = models.ForeignKey(
        Article, models.CASCADE, related_name="source_memberships", **_UNCHECKED
    )
    origin = models.ForeignKey(Origin, models.CASCADE, related_name="memberships", **_UNCHECKED)

    class Meta:
        default_permissions = ()
        indexes = _indexes("origin")

    def __str__(self) -> str:
        return f"{self.article_id} from {self.origin_id}"


class TopicMembership(Membership):
    pk = models.CompositePrimaryKey("article", "topic")
    article = models.ForeignKey(
        Article, models.CASCADE, related_name="topic_memberships", **_UNCHECKED
    )
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="memberships", db_index=False)
    listed = models.BooleanField(default=True)  # else it lasts only while the search matches

    class Meta:
        default_permissions = ()
        indexes = _indexes("topic")

    def __str__(self) -> str:
        return f"{self.article_id} in {self.topic_id}"
