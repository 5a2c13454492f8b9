"""Adds stored articles to further sources and topics. Adding one again changes nothing."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction

from processing.db.batches import batches
from processing.models import Article, Topic
from processing.models.membership import SourceMembership, TopicMembership

PAIRS_AT_ONCE = 500


def add_sources(pairs: Iterable[tuple[UUID, int]]) -> None:
    """Each pair is the id of an article and that of an origin."""
    for some in batches(pairs, PAIRS_AT_ONCE):
        stored = SourceMembership.objects.filter(article__in=dict(some))
        if missing := set(some) - set(stored.values_list("article", "origin")):
            with transaction.atomic():
                rows = [SourceMembership(origin_id=pk, **row) for pk, row in _rows(missing)]
                SourceMembership.objects.bulk_create(rows, ignore_conflicts=True)


def add_topics(pairs: Iterable[tuple[UUID, UUID]]) -> None:
    """Each pair is the id of an article and that of a topic, which may have been deleted."""
    for some in batches(pairs, PAIRS_AT_ONCE):
        stored = TopicMembership.objects.filter(article__in=dict(some), listed=True)
        if missing := set(some) - set(stored.values_list("article", "topic")):
            with transaction.atomic():
                topics = Topic.objects.only("pk").in_bulk({topic for _, topic in missing})
                TopicMembership.objects.bulk_create(
                    (
                        TopicMembership(topic_id=t, **row)
                        for t, row in _rows(missing)
                        if t in topics
                    ),
                    update_conflicts=True,
                    unique_fields=["article", "topic"],
                    update_fields=["listed"],
                )


def _rows(pairs: set[tuple[UUID, Any]]) -> list[tuple[Any, dict[str, Any]]]:
    """Each pair's owner, with what a membership copies from the article."""
    # Locked, or a decision taken at this moment would miss the new rows.
    articles = Article.objects.filter(pk__in=dict(pairs)).select_for_update(no_key=True)
    copied = {
        pk: {"article_id": pk, "scraped_at": scraped_at, "awaiting": awaiting}
        for pk, scraped_at, awaiting in articles.order_by("pk").values_list(
            "pk", "scraped_at", "awaiting"
        )
    }
    return [(owner, copied[pk]) for pk, owner in pairs if pk in copied]
