"""Deletes a topic and keeps its articles, without holding up a page or other writers."""

from uuid import UUID

from django.db import transaction
from django_q.tasks import async_task

from processing.ingest.signals import topic_deleting
from processing.models import Article, Topic

ARTICLES_AT_ONCE = 5000  # each is written anew to every index, so these take most of a second


@transaction.atomic
def remove_topic(topic_id: UUID) -> bool:
    """Returns whether it is gone. If not, workers carry on until it is. Safe to repeat."""
    if not (topic := Topic.objects.filter(pk=topic_id).first()):
        return True
    topic_deleting.send(Topic, topic=topic)
    members = topic.memberships.order_by("scraped_at").values_list("article", flat=True)
    some = list(members[: ARTICLES_AT_ONCE + 1])
    if len(some) <= ARTICLES_AT_ONCE:
        topic.delete()
        return True
    Topic.objects.filter(pk=topic_id).update(search="")
    Article.objects.filter(pk__in=some[:-1], topic=topic).update(topic=None)
    topic.memberships.filter(article__in=some[:-1]).delete()
    transaction.on_commit(lambda: async_task(f"{__name__}.remove_topic", topic_id))
    return False
