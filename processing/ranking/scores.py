"""Reads and writes the stored scores."""

from collections.abc import Collection, Mapping
from itertools import batched
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from processing.db.bulk import insert
from processing.models import Article
from processing.models.analysis import take_writing_turn
from processing.models.ranking import WHOLE_QUEUE, Score

SCORES_AT_ONCE = 500  # decisions wait while these are written


class Scored(NamedTuple):
    value: float
    words: list[str]


def is_ranked(scope: UUID = WHOLE_QUEUE) -> bool:
    """Whether there was anything to learn from, so that likeliest first means something."""
    return Score.objects.filter(scope=scope, awaiting=True).exists()


def scores_of(ids: Collection[UUID], scope: UUID = WHOLE_QUEUE) -> dict[UUID, Score]:
    return {score.article_id: score for score in Score.objects.filter(article__in=ids, scope=scope)}


@transaction.atomic
def save_scores(scope: UUID, scored: Mapping[UUID, Scored]) -> None:
    """Skips articles that were decided meanwhile: theirs stay as they were before the decision."""
    take_writing_turn()
    waiting = list(
        Article.objects.filter(pk__in=scored, awaiting=True).values_list("pk", flat=True)
    )
    _write(scope, {pk: scored[pk] for pk in waiting})
    _update_whole_queue(waiting)


def delete_scores(scores: QuerySet[Score]) -> None:
    for batch in batched(list(scores.values_list("pk", flat=True)), SCORES_AT_ONCE):
        with transaction.atomic():
            take_writing_turn()
            doomed = Score.objects.filter(pk__in=batch)
            waiting = list(doomed.filter(awaiting=True).values_list("article", flat=True))
            doomed.delete()
            _update_whole_queue(waiting)


def _update_whole_queue(ids: list[UUID]) -> None:
    rows = Score.objects.filter(article__in=ids).order_by("value")
    best: dict[UUID, Scored] = {}
    current: dict[UUID, Scored] = {}
    for pk, scope, value, words in rows.values_list("article", "scope", "value", "words"):
        (current if scope == WHOLE_QUEUE else best)[pk] = Scored(value, words)
    _write(WHOLE_QUEUE, {pk: scored for pk, scored in best.items() if scored != current.get(pk)})
    Score.objects.filter(article__in=current.keys() - best.keys(), scope=WHOLE_QUEUE).delete()


def _write(scope: UUID, scored: Mapping[UUID, Scored]) -> None:
    insert(
        Score,
        ["article", "scope", "value", "words", "awaiting"],
        [(pk, scope, value, words, True) for pk, (value, words) in scored.items()],
        unique=["article", "scope"],
        update=["value", "words", "awaiting"],
    )
