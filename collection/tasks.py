"""What django-q2's workers run. Each task is safe to lose or to repeat."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.db.models import Q
from django.utils import timezone
from django_q.models import OrmQ, Task
from django_q.tasks import async_task

from collection.models import (
    EntryState,
    Heartbeat,
    ListedEntry,
    Run,
    ScraperSetting,
    Trigger,
    presence,
)
from collection.pipeline.run import SOURCES_PER_CLAIM, collect
from processing.models import FailedTask

SLICE_SECONDS = 100  # with the requests still under way then, this fits the task time-out


def collect_due() -> dict[str, int]:
    """One slice of collecting. While there is more to do, it calls for another."""
    due = ScraperSetting.objects.due()
    unclaimed = due.filter(claimed_by=None)
    if unclaimed.count() > SOURCES_PER_CLAIM:
        _call_for_a_slice()  # so that an idle worker, on any machine, joins in
    report = collect(due, Trigger.WORKER, by_hand=False, seconds=SLICE_SECONDS)
    if report.sources and unclaimed.exists():
        _call_for_a_slice()
    return report.totals()


def prune_history() -> None:
    cutoff = timezone.now() - timedelta(days=settings.GLEANERY_HISTORY_DAYS)
    Run.objects.filter(finished_at__lt=cutoff).delete()
    FailedTask.objects.filter(resolved_at__lt=cutoff).delete()
    Heartbeat.objects.filter(seen_at__lt=cutoff).delete()
    Task.objects.filter(stopped__lt=cutoff).delete()
    old_fallbacks = Q(state=EntryState.STORED, job__isnull=False, listed_at__lt=cutoff)
    ListedEntry.objects.filter(old_fallbacks).update(job=None)
    presence.forget_the_ended()
    call_command("clearsessions")


def _call_for_a_slice() -> None:
    task = f"{__name__}.collect_due"
    waiting = OrmQ.objects.filter(lock__lte=timezone.now()).order_by("-pk")[:20]
    if not any(queued.func() == task for queued in waiting):  # or the queue would swell
        async_task(task)
