"""Deletes a topic and keeps its articles, without holding up a page or other writers."""

from uuid import UUID

from django.db import transaction
from django_q.tasks import async_task

from processing.models import Article, Topic

ARTICLES_AT_ONCE = 5000  # each is written anew to every index, so these take most of a second


@transaction.atomic
def remove_topic(topic_id: UUID) -> bool:
    """Returns whether it is gone. If not, workers carry on until it is. Safe to repeat."""
    articles = Article.objects.filter(topic=topic_id)
    if not articles[ARTICLES_AT_ONCE:].exists():
        Topic.objects.filter(pk=topic_id).delete()
        return True
    Topic(pk=topic_id).sources.update(topic=None)
    some = articles.order_by("scraped_at").values("pk")[:ARTICLES_AT_ONCE]
    Article.objects.filter(pk__in=some).update(topic=None)
    transaction.on_commit(lambda: async_task(f"{__name__}.remove_topic", topic_id))
    return False
