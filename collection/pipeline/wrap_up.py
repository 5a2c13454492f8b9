"""Ends source_runs: writes each source's status, and lets go of it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from collection.models import Condition, Run, ScraperSetting
from collection.pipeline import diagnosis
from collection.pipeline.source_run import SourceRun
from collection.scrapers.blog import NoLinksError
from collection.web.errors import FetchError, RateLimitedError
from processing.events import ArticleOutcome
from processing.models import FailedTask, Failure, Stage

SOONEST_RETRY_OF_SLOW_SOURCES = timedelta(hours=1)  # a daily source does not lose a whole day

_NO_ERROR = {"last_error": "", "retry_at": None, "proposed_links": ""}


@transaction.atomic
def wrap_up(source_runs: Sequence[SourceRun], run: Run) -> None:
    now = timezone.now()
    # Most sources end alike, and so share one UPDATE.
    alike = defaultdict(list)
    for source_run in source_runs:
        status = _status(source_run, now)
        source = source_run.source
        source_run.report.warnings += filter(
            None, (status.get(key, getattr(source, key)) for key in diagnosis.WARNINGS)
        )
        changed = {key: value for key, value in status.items() if getattr(source, key) != value}
        alike[tuple(changed.items())].append(source.pk)
    for changes, ids in alike.items():
        ScraperSetting.objects.filter(pk__in=ids, claimed_by=run).update(
            claimed_by=None, **dict(changes)
        )

    listed = [source_run.source for source_run in source_runs if source_run.has_listed]
    for source in listed:
        if source.requested_at:  # a newer request is not answered by this source_run
            answered = ScraperSetting.objects.filter(pk=source.pk, requested_at=source.requested_at)
            answered.update(requested_at=None)
    recovered = [
        v.source.origin_id for v in source_runs if v.source.last_error and _has_recovered(v)
    ]
    if recovered:
        FailedTask.objects.filter(url_hash="", stage=Stage.DISCOVER, origin__in=recovered).resolve()


def _has_recovered(source_run: SourceRun) -> bool:
    return source_run.has_listed and not source_run.error


def _status(source_run: SourceRun, now: datetime) -> dict[str, Any]:
    source = source_run.source
    status = source_run.changes | {"unfinished": not source_run.is_done, "crashes": 0}
    if source_run.has_listed:
        status["last_run_at"] = now
    if source_run.has_new_entries:
        status |= {"last_new_at": now, "quiet_at": diagnosis.quiet_at(source_run.dates, now)}
    if source_run.pages_read or not source_run.scraper.rules_were_unchanged:
        status["selector_warning"] = diagnosis.selector_warning(
            source_run.selector_misses, source_run.pages_read
        )
    if source_run.error:
        return status | _failed(source_run, source_run.error, now)
    if not source_run.has_listed and source.last_error:
        return status
    if source_run.pages_read or source_run.pages_missed or source.condition != Condition.HEALTHY:
        status["condition"] = diagnosis.text_condition(source)
    return status | _NO_ERROR


def _failed(source_run: SourceRun, error: FetchError, now: datetime) -> dict[str, Any]:
    source = source_run.source
    task = FailedTask.objects.record(
        Failure(Stage.DISCOVER, source.origin_id, source.url, str(error))
    )
    source_run.report.error = task.cause
    source_run.report.counts[ArticleOutcome.FAILED] += 1
    if isinstance(error, RateLimitedError):
        retry_at = max(error.until, now + timedelta(minutes=1))
    else:
        interval = timedelta(minutes=source.interval_minutes or 0)
        retry_at = max(task.next_try_at or now, now + min(interval, SOONEST_RETRY_OF_SLOW_SOURCES))
    next_try_at = retry_at if source.interval_minutes else None
    FailedTask.objects.filter(pk=task.pk).update(next_try_at=next_try_at)
    return {
        "condition": error.condition,
        "last_error": task.cause,
        "retry_at": retry_at,
        "proposed_links": error.proposal if isinstance(error, NoLinksError) else "",
    }
