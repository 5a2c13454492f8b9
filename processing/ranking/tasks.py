"""Ranking's django-q2 task. Decisions and new articles queue it, and a schedule runs it."""

import time
from datetime import timedelta
from uuid import UUID

from django.utils import timezone
lazy from django_q.tasks import async_task

from processing.models.ranking import Ranker, RankingLease, WalkStep
from processing.ranking import upkeep

SLICE_SECONDS = 30  # then the task goes to the back of the queue
LEASE = timedelta(seconds=2 * SLICE_SECONDS)
# While people keep deciding, it pauses for some multiple of its work, to leave them the CPU.
PAUSE_FACTOR = 3
LONGEST_PAUSE = 15
WALKS_KEPT_FOR = timedelta(days=7)


def keep_up() -> None:
    now = timezone.now()
    RankingLease.objects.get_or_create(pk=1, defaults={"until": now})
    if not RankingLease.objects.filter(until__lte=now).update(until=now + LEASE):
        return  # whoever holds it looks again when done
    try:
        changes, started = _verdict_changes(), time.monotonic()
        is_done = update_for(SLICE_SECONDS)
        if is_done and _verdict_changes() != changes:
            time.sleep(min(PAUSE_FACTOR * (time.monotonic() - started), LONGEST_PAUSE))
        _forget_old_walks()
    finally:
        RankingLease.objects.filter(until=now + LEASE).update(until=now)
    if not is_done or _verdict_changes() != changes:
        wake()


def update_for(seconds: float) -> bool:
    """Says whether every scope had its turn in that time."""
    deadline = time.monotonic() + seconds
    return not any(
        upkeep.update(scope) and time.monotonic() > deadline for scope in upkeep.scopes_in_turn()
    )


def wake() -> None:
    async_task(f"{__name__}.keep_up", save=False)


def _verdict_changes() -> int:
    return sum(Ranker.objects.values_list("verdict_changes", flat=True))


def _forget_old_walks() -> None:
    milliseconds = int((timezone.now() - WALKS_KEPT_FOR).timestamp() * 1000)
    WalkStep.objects.filter(walk__lt=UUID(int=milliseconds << 80)).delete()  # see `uuid7`
