"""Pages through a list likeliest first, while its scores change.

An article keeps the position at which it was first shown, and each further page takes the
likeliest of the rest. So nothing moves, is skipped or is repeated, and yet every new page
gains from what was learned meanwhile.
"""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from processing.db.locks import take_turn
from processing.models import Article
from processing.models.ids import uuid7
from processing.models.ranking import Score, WalkStep
from processing.query.cursor import BAD_CURSOR, Cursor

EXPIRED = "This address is more than a week old. Start again from the first page."


@dataclass(frozen=True, slots=True)
class ByScore:
    """Positions count from 1. Articles that have left `articles` since are passed over."""

    articles: QuerySet[Article]
    scores: QuerySet[Score]
    oldest: Callable[[QuerySet[Article], int], list[Cursor]]  # orders those without a score

    def places(self, after: Cursor | None, limit: int, backwards: bool) -> list[Cursor]:
        walk, position = _place(after) if after else (uuid7(), 0)
        steps = WalkStep.objects.filter(walk=walk)
        if backwards:
            return self._listed(steps.filter(position__lt=position).order_by("-position"), limit)
        later = steps.filter(position__gt=position).order_by("position")
        found = self._listed(later, limit) if after else []
        if len(found) < limit and (unseen := self._likeliest(steps, limit - len(found))):
            _append(walk, unseen)
            found = self._listed(later, limit)
        return found

    def rest(self, after: Cursor) -> QuerySet[Article]:
        walk, position = _place(after)
        passed = WalkStep.objects.filter(walk=walk, position__lte=position)
        return self.articles.exclude(pk__in=passed.values("article_id"))

    @property
    def _is_listed(self) -> Exists:
        return Exists(self.articles.filter(pk=OuterRef("article_id")))

    def _listed(self, steps: QuerySet[WalkStep], limit: int) -> list[Cursor]:
        return [cursor_at(step) for step in steps.filter(self._is_listed)[:limit]]

    def _likeliest(self, steps: QuerySet[WalkStep], count: int) -> list[UUID]:
        seen = steps.values("article_id")
        unseen = self.scores.exclude(article__in=seen).filter(self._is_listed)
        chosen = list(
            unseen.order_by("-value", "article").values_list("article", flat=True)[:count]
        )
        if len(chosen) < count:
            others = self.articles.exclude(pk__in=seen).exclude(pk__in=chosen)
            chosen += [cursor.pk for cursor in self.oldest(others, count - len(chosen))]
        return chosen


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
