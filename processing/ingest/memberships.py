"""Adds stored articles to further sources and topics. Adding one again writes nothing."""

from collections.abc import Iterable
from itertools import batched
from uuid import UUID

from processing.models import Topic
from processing.models.membership import PAIRS_AT_ONCE, SourceMembership, TopicMembership


def add_sources(pairs: Iterable[tuple[UUID, int]]) -> None:
    """Each pair is the id of an article and that of an origin."""
    for some in batched(pairs, PAIRS_AT_ONCE):
        stored = SourceMembership.objects.filter(article__among=dict(some))
        SourceMembership.add(set(some) - set(stored.values_list("article", "origin")))


def add_topics(pairs: Iterable[tuple[UUID, UUID]]) -> None:
    """Each pair is the id of an article and that of a topic, which may have been deleted."""
    for some in batched(pairs, PAIRS_AT_ONCE):
        topics = Topic.objects.only("pk").in_bulk({topic for _, topic in some})
        stored = TopicMembership.objects.filter(article__among=dict(some), listed=True)
        missing = {pair for pair in some if pair[1] in topics}
        missing -= set(stored.values_list("article", "topic"))
        TopicMembership.add(missing, update=["listed"], listed=True)
