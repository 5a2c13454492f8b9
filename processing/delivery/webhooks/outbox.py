"""The calls that webhooks are owed."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from processing.models import Article
from processing.models.briefing import Briefing
from processing.models.webhook import Webhook, WebhookCall

TIME_TO_UNDO = timedelta(minutes=1)


def add_picks(article_ids: Collection[UUID], *, even_if_sent: bool) -> None:
    """Whether each is in a webhook's topic is asked when it is due, as it may join meanwhile."""
    if not (webhooks := list(Webhook.objects.filter(enabled=True, on_relevant=True))):
        return
    stories = dict(Article.objects.filter(pk__in=article_ids).values_list("pk", "story"))
    earlier = WebhookCall.objects.filter(article__story__in=stories.values())
    earlier.filter(sent_at=None).delete()
    sent = set() if even_if_sent else set(earlier.values_list("webhook", "article__story"))
    due_at = timezone.now() + TIME_TO_UNDO
    WebhookCall.objects.bulk_create(
        WebhookCall(webhook=webhook, article_id=pk, due_at=due_at)
        for pk, story in stories.items()
        for webhook in webhooks
        if (webhook.pk, story) not in sent
    )


def add_issue(briefing: Briefing) -> None:
    of_its_topic = Q(topic=None) | Q(topic=briefing.topic)
    WebhookCall.objects.bulk_create(
        WebhookCall(webhook=webhook, briefing=briefing, due_at=timezone.now())
        for webhook in Webhook.objects.filter(of_its_topic, enabled=True, on_briefing=True)
    )
