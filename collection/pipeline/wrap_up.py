"""Ends sources' runs: writes each one's status, and lets go of it."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Min
from django.utils import timezone

from collection.models import Condition, Run, ScraperSetting
from collection.models.entry import UNFINISHED
from collection.pipeline import diagnosis
from collection.pipeline.source_run import SourceRun
from collection.scrapers.blog import NoLinksError
from collection.scrapers.private_links import without_query
from collection.web.errors import FetchError, RateLimitedError
from processing.events import ArticleOutcome
from processing.models import FailedTask, Failure, Stage
from processing.models.failure import FIRST_WAIT

SOONEST_RETRY_OF_SLOW_SOURCES = timedelta(hours=1)  # a daily source does not lose a whole day
_MOMENT = timedelta(seconds=5)
_HAS_OLDER = (
    "Its first collection stopped at the limit. “Collect older posts” in the admin takes the rest."
)


@transaction.atomic
def wrap_up(source_runs: Sequence[SourceRun], unfinished: Collection[SourceRun], run: Run) -> None:
    now = timezone.now()
    # Most sources end alike, and so share one UPDATE.
    alike = defaultdict(list)
    for source_run in source_runs:
        source = source_run.source
        status = _status(source_run, now) | {"unfinished": source_run in unfinished, "crashes": 0}
        warnings = (status.get(key, getattr(source, key)) for key in diagnosis.WARNINGS)
        source_run.report.warnings += dict.fromkeys(filter(None, warnings))
        if (
            source.has_older
            and not source.wants_older
            and source_run.report.counts[ArticleOutcome.NEW]
        ):
            source_run.report.warnings.append(_HAS_OLDER)
        changed = {key: value for key, value in status.items() if getattr(source, key) != value}
        alike[json.dumps(changed, default=str)].append((source.pk, changed))
    for group in alike.values():
        rows = ScraperSetting.objects.filter(pk__in=[pk for pk, _ in group], claimed_by=run)
        rows.update(claimed_by=None, **group[0][1])

    listed = [source_run for source_run in source_runs if source_run.listed_at]
    for source in (source_run.source for source_run in listed):
        if source.requested_at:  # a newer request is not answered by this run
            answered = ScraperSetting.objects.filter(pk=source.pk, requested_at=source.requested_at)
            answered.update(requested_at=None)
    if recovered := [r.source.origin_id for r in listed if r.source.last_error and not r.error]:
        FailedTask.objects.filter(url_hash="", stage=Stage.DISCOVER, origin__in=recovered).resolve()


def _status(source_run: SourceRun, now: datetime) -> dict[str, Any]:
    source, pages = source_run.source, source_run.pages
    status: dict[str, Any] = {}
    if source_run.listed_at:
        # Rounded, so that sources which were listed together end alike.
        status["last_run_at"] = (
            now if now - source_run.listed_at < _MOMENT else source_run.listed_at
        )
    if pages.read or source_run.scraper.settings_changed:
        status["selector_warning"] = diagnosis.selector_warning(pages.selector_misses, pages.read)
    may_be_stuck = source.stuck or source.resume_at or source.unfinished
    if may_be_stuck or source_run.report.counts[ArticleOutcome.FAILED]:
        status |= _stuck(source, now)
    if source_run.error:
        return status | _failed(source_run, source_run.error, now)
    if source_run.listed_at:
        status["last_success_at"] = status["last_run_at"]
    elif source.last_error:
        return status
    if pages.read or pages.failed or source.condition != Condition.HEALTHY:
        status["condition"] = diagnosis.text_condition(source)
    return status | {"last_error": "", "retry_at": None}


def _stuck(source: ScraperSetting, now: datetime) -> dict[str, Any]:
    """How many entries are stuck, and when a run should come back for them."""
    stuck, resume_at = source.entries.stuck(), None
    if stuck.filter(state__in=UNFINISHED).exists():
        failures = FailedTask.objects.filter(
            origin=source.origin_id, stage__in=[Stage.FETCH, Stage.STORE]
        )
        soonest = failures.aggregate(at=Min("next_try_at"))["at"]
        resume_at = soonest if soonest and soonest > now else now + FIRST_WAIT
    return {"stuck": stuck.count(), "resume_at": resume_at}


def _failed(source_run: SourceRun, error: FetchError, now: datetime) -> dict[str, Any]:
    source = source_run.source
    failure = Failure(Stage.DISCOVER, source.origin_id, without_query(source.url), str(error))
    task = FailedTask.objects.record(failure, by_hand=source_run.by_hand)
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
        "proposed_selectors": error.proposed_selectors if isinstance(error, NoLinksError) else {},
    }
