"""Keeps in each topic the articles that its search matches."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction
from django_q.tasks import async_task

from processing.db.locks import take_storing_turn
from processing.models import SearchEntry, Topic
from processing.models.membership import TopicMembership
from processing.search.engines import engine
from processing.search.entries import EntryWords
from processing.search.query import parse

ARTICLES_AT_ONCE = 10_000  # under a second's work, for which other writers wait


def sort_in(entries: Sequence[EntryWords], *, are_new: bool) -> None:
    """Tries every topic's search on these articles, in the transaction that indexes them."""
    take_storing_turn()
    searches = Topic.objects.exclude(search="").values_list("pk", "search")
    matches = {
        (entry.article, topic)
        for topic, typed in searches
        if (query := parse(typed))
        for entry in entries
        if query.matches(entry.words)
    }
    if searches and not are_new:
        held = TopicMembership.objects.filter(
            article__in=[e.article for e in entries], listed=False
        )
        for article, topic in set(held.values_list("article", "topic")) - matches:
            _release(topic, [article])
    TopicMembership.add(matches, listed=False)


def gather(topic_id: UUID) -> None:
    """Brings a topic in line with its search, however long it takes. Safe to repeat."""
    before: int | None = 0
    while before is not None:
        before = _gather_some(topic_id, before)


def start_gathering(topic_id: UUID, before: int = 0) -> None:
    """Takes the newest matches now, and leaves any others to workers."""
    if (reached := _gather_some(topic_id, before)) is not None:
        async_task(f"{__name__}.start_gathering", topic_id, reached)


@transaction.atomic
def _gather_some(topic_id: UUID, before: int) -> int | None:
    """Works back from an entry, or from the newest. Returns where to go on, unless it is done."""
    take_storing_turn()
    query = parse(Topic.objects.filter(pk=topic_id).values_list("search", flat=True).first() or "")
    entries = SearchEntry.objects.all()
    matches = entries.filter(engine().condition(query)) if query else entries.none()
    if not before:
        held = TopicMembership.objects.filter(topic=topic_id, listed=False)
        if query:
            held = held.exclude(query.in_text("article__search_entry__words"))
        stale = list(held.values_list("article", flat=True)[:ARTICLES_AT_ONCE])
        _release(topic_id, stale)
        if len(stale) == ARTICLES_AT_ONCE:
            return 0
    older = matches.filter(pk__lt=before) if before else matches
    found = dict(older.order_by("-pk").values_list("pk", "article")[:ARTICLES_AT_ONCE])
    TopicMembership.add({(article, topic_id) for article in found.values()}, listed=False)
    return min(found) if len(found) == ARTICLES_AT_ONCE else None


def _release(topic_id: UUID, articles: Collection[UUID]) -> None:
    TopicMembership.objects.filter(topic=topic_id, article__in=articles, listed=False).delete()
