"""Pages through a list best first, while what is best changes.

An article keeps the position at which it was first shown, and each further page takes the
best of the rest. So nothing moves, is skipped or is repeated, and yet every new page
gains from what was learned meanwhile.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from processing.db.locks import take_turn
from processing.models import Article
from processing.models.ids import uuid7
from processing.models.ranking import WalkStep
from processing.query.cursor import BAD_CURSOR, Cursor

EXPIRED = "This address is more than a week old. Start again from the first page."

type Seen = QuerySet[WalkStep, Any]  # the ids of the articles that have a position


@dataclass(frozen=True, slots=True)
class ByRank:
    """Positions count from 1. Articles that have left `articles` since are passed over."""

    articles: QuerySet[Article]
    best: Callable[[Seen, int], list[UUID]]  # so many of those that were not seen, best first

    def places(self, after: Cursor | None, limit: int, backwards: bool) -> list[Cursor]:
        walk, position = _place(after) if after else (uuid7(), 0)
        steps = WalkStep.objects.filter(walk=walk)
        if backwards:
            return self._listed(steps.filter(position__lt=position).order_by("-position"), limit)
        later = steps.filter(position__gt=position).order_by("position")
        found = self._listed(later, limit) if after else []
        if len(found) < limit and (
            unseen := self.best(steps.values("article_id"), limit - len(found))
        ):
            _append(walk, unseen)
            found = self._listed(later, limit)
        return found

    def beyond(self, after: Cursor) -> Q:
        walk, position = _place(after)
        passed = WalkStep.objects.filter(walk=walk, position__lte=position)
        return ~Q(pk__in=passed.values("article_id"))

    def _listed(self, steps: QuerySet[WalkStep], limit: int) -> list[Cursor]:
        is_listed = Exists(self.articles.filter(pk=OuterRef("article_id")))
        return [cursor_at(step) for step in steps.filter(is_listed)[:limit]]


def cursor_at(step: WalkStep) -> Cursor:
    return Cursor(step.article_id, walk=step.walk, position=step.position)


def _place(cursor: Cursor) -> tuple[UUID, int]:
    if not cursor.walk:
        raise ValidationError(BAD_CURSOR)
    if cursor.position and not WalkStep.objects.filter(walk=cursor.walk).exists():
        raise ValidationError(EXPIRED)
    return cursor.walk, cursor.position


@transaction.atomic
def _append(walk: UUID, ids: list[UUID]) -> None:
    take_turn(f"walk {walk}")  # the same page may be asked for twice at once
    last = WalkStep.objects.filter(walk=walk).aggregate(last=Max("position", default=0))["last"]
    WalkStep.objects.bulk_create(
        (WalkStep(walk=walk, position=n, article_id=pk) for n, pk in enumerate(ids, last + 1)),
        ignore_conflicts=True,
    )
