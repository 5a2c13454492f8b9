"""Reads the stored scores."""

from collections.abc import Collection
from uuid import UUID

from processing.models.ranking import WHOLE_QUEUE, Score


def is_ranked(scope: UUID = WHOLE_QUEUE) -> bool:
    """Whether there was anything to learn from, so that likeliest first means something."""
    return Score.objects.filter(scope=scope, awaiting=True).exists()


def scores_of(ids: Collection[UUID], scope: UUID = WHOLE_QUEUE) -> dict[UUID, Score]:
    return {score.article_id: score for score in Score.objects.filter(article__in=ids, scope=scope)}
