"""Which runs are really under way, and which are worth a look."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from collection.models import Run, presence
from collection.pipeline.claims import SILENT_RUN_IS_DEAD

WITH_FAILURES = Q(failed__gt=0) | Q(pages_missed__gt=0)


def is_live(run: Run) -> bool:
    """A run that dies stays open until a later one finds it, and without workers none does."""
    is_silent = timezone.now() - run.alive_at >= SILENT_RUN_IS_DEAD
    return not (run.finished_at or is_silent or presence.has_ended(run.pk))


def live_runs() -> dict[UUID, Run]:
    return {run.pk: run for run in Run.objects.filter(finished_at=None) if is_live(run)}


def eventful_runs() -> QuerySet[Run]:
    unfinished = Q(finished_at=None) | Q(interrupted=True)
    return Run.objects.filter(Q(new__gt=0) | WITH_FAILURES | unfinished)
