"""Deleting a topic must not open its sources' keyword filter."""

from typing import Any

from django.dispatch import receiver

from collection.models import ScraperSetting
from processing.ingest.signals import topic_deleting
from processing.models import Topic


@receiver(topic_deleting)
def hand_keywords_to_sources(topic: Topic, **kwargs: Any) -> None:
    sources = ScraperSetting.objects.filter(topic=topic)
    if topic.keywords:
        sources.filter(keywords__isnull=True).update(keywords=topic.keywords)
    sources.update(topic=None)
