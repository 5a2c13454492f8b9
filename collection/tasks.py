"""What django-q2's workers run. Each task is safe to lose or to repeat."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.management import call_command
from django.db.models import Exists, F, OuterRef, Q, QuerySet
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
from processing.events import ArticleOutcome
from processing.models import Article, DeletedArticle, FailedTask, Stage
from processing.ranking import tasks as ranking

SLICE_SECONDS = 100  # with the requests still under way then, this fits the task time-out


def collect_due() -> dict[str, int]:
    """One slice of collecting. While there is more to do, it calls for another."""
    due = ScraperSetting.objects.due()
    unclaimed = due.filter(claimed_by=None)
    if unclaimed.count() > SOURCES_PER_CLAIM[Trigger.WORKER]:
        _call_for_a_slice()  # so that an idle worker, on any machine, joins in
    report = collect(due, Trigger.WORKER, by_hand=False, seconds=SLICE_SECONDS)
    if report.totals()[ArticleOutcome.NEW]:
        ranking.wake()
    if report.sources and unclaimed.exists():
        _call_for_a_slice()
    return report.totals()


def prune_history() -> None:
    cutoff = timezone.now() - timedelta(days=settings.GLEANERY_HISTORY_DAYS)
    Run.objects.filter(finished_at__lt=cutoff).delete()
    FailedTask.objects.filter(resolved_at__lt=cutoff).delete()
    _given_up_but_stored(cutoff).delete()
    no_longer_listed = Q(seen_at__lt=cutoff) & Q(seen_at__lt=F("source__listed_at"))
    ListedEntry.objects.filter(no_longer_listed, state=EntryState.FILTERED).delete()
    Heartbeat.objects.filter(seen_at__lt=cutoff).delete()
    Task.objects.filter(stopped__lt=cutoff).delete()
    old_fallbacks = Q(state=EntryState.STORED, job__isnull=False, listed_at__lt=cutoff)
    ListedEntry.objects.filter(old_fallbacks).update(job=None)
    presence.forget_the_ended()
    call_command("clearsessions")


def _given_up_but_stored(cutoff: datetime) -> QuerySet[FailedTask]:
    """The article itself goes on saying why it has only the listed text."""
    same = Q(url_hash=OuterRef("url_hash"))
    is_settled = Exists(Article.objects.filter(same)) | Exists(DeletedArticle.objects.filter(same))
    old = FailedTask.objects.filter(is_settled, failed_at__lt=cutoff)
    return old.filter(Q(stage=Stage.FETCH, next_try_at=None) | Q(stage=Stage.STORE))


def _call_for_a_slice() -> None:
    task = f"{__name__}.collect_due"
    waiting = OrmQ.objects.filter(lock__lte=timezone.now()).order_by("-pk")[:20]
    if not any(queued.func() == task for queued in waiting):  # or the queue would swell
        async_task(task)
