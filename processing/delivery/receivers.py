"""Notes what webhooks are owed, in the transaction that causes it. Every command loads this."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from processing.delivery.webhooks import outbox
from processing.models import Topic
from processing.models.revision import Action
from processing.models.webhook import Webhook
from processing.review.signals import Change, analyses_changed


@receiver(analyses_changed)
def note_picks(action: Action, changes: list[Change], **kwargs: Any) -> None:
    picks = [change.article_id for change in changes if change.newly_relevant]
    if picks and action not in (Action.IMPORT, Action.INHERIT):
        outbox.add_picks(picks, even_if_sent=action == Action.DECIDE)


@receiver(pre_delete, sender=Topic)
def switch_off_webhooks(instance: Topic, **kwargs: Any) -> None:
    """Without its topic, a webhook would be told of every other."""
    Webhook.objects.filter(topic=instance).update(enabled=False)
