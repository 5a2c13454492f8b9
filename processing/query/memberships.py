"""Reads which topics and sources articles belong to."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import IsNull

from processing.db.hints import Unselective
from processing.models import Article, Topic
from processing.models.membership import SourceMembership, TopicMembership

MOST_COUNTED = 500  # going further would read more and more of the archive

HAS_NO_TOPIC = Q(
    Unselective(IsNull(F("topic"), True)),
    ~Exists(TopicMembership.objects.filter(article=OuterRef("pk"))),
)


def topic_names(ids: Collection[UUID]) -> dict[UUID, list[str]]:
    """Each article's topics: its first, then the others by name."""
    return _names(TopicMembership.objects.all(), "topic", ids)


def source_names(ids: Collection[UUID]) -> dict[UUID, list[str]]:
    """Each article's sources: its first, then the others by name."""
    return _names(SourceMembership.objects.all(), "origin", ids)


def waiting_by_topic() -> dict[UUID | None, int]:
    """How many stories wait in each topic, and in none. Counting stops one past MOST_COUNTED."""
    waiting = TopicMembership.objects.filter(topic=OuterRef("pk"), awaiting=True)
    stories = waiting.values("story").distinct()[: MOST_COUNTED + 1]
    counts: dict[UUID | None, int] = dict(Topic.objects.values_list("pk", _Count(stories)))
    # Without the cast, SQLite would read the whole archive in the order of its stories.
    strays = Article.objects.filter(HAS_NO_TOPIC, awaiting=True).values_list(
        Cast("story", TextField())
    )
    return counts | {None: strays.distinct()[: MOST_COUNTED + 1].count()}


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) counted)"
    output_field = IntegerField()


def _names(
    memberships: QuerySet[TopicMembership] | QuerySet[SourceMembership],
    owner: str,
    ids: Collection[UUID],
) -> dict[UUID, list[str]]:
    rows = memberships.filter(article__in=ids).values_list(
        "article", owner, f"article__{owner}", f"{owner}__name"
    )
    names: dict[UUID, list[str]] = {pk: [] for pk in ids}
    for pk, *_, name in sorted(rows, key=lambda row: (row[1] != row[2], row[3])):
        names[pk].append(name)
    return names
