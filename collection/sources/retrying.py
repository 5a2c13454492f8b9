"""What editors do about failures: try again, or stop trying."""

from collections.abc import Sequence
from functools import partial
from itertools import batched

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.models.entry import UNFINISHED
from collection.pipeline import retries
from collection.sources import on_demand
from collection.sources.pdf_requests import fetch_pdf
from processing import analysis
from processing.delivery.webhooks import sending
from processing.ingest.dedup import DedupService
from processing.models import Article, FailedTask, Stage

_AT_ONCE = 200
_OPEN = (*UNFINISHED, EntryState.FAILED)


@transaction.atomic
def retry(failures: QuerySet[FailedTask]) -> int:
    """Tries again in the way that suits each stage. Returns how many will be tried."""
    rows = list(failures)
    tried = 0
    for some in batched(rows, _AT_ONCE):
        by_stage = {stage: [row for row in some if row.stage == stage] for stage in Stage}
        origins = [row.origin_id for row in by_stage[Stage.DISCOVER]]
        tried += on_demand.collect_now(ScraperSetting.objects.filter(origin__in=origins))
        tried += _retry_pages(by_stage[Stage.FETCH] + by_stage[Stage.STORE])
        if hashes := [row.url_hash for row in by_stage[Stage.RECEIVER]]:
            transaction.on_commit(
                partial(async_task, f"{on_demand.__name__}.announce_again", hashes)
            )
            tried += len(hashes)
        if analysis.is_on():
            tried += analysis.retry([row.url_hash for row in by_stage[Stage.ANALYSE]])
        tried += sending.retry(by_stage[Stage.WEBHOOK])
    return tried


@transaction.atomic
def retry_entries(entries: QuerySet[ListedEntry]) -> int:
    """Has entries that wait, or were given up, fetched now. Returns how many."""
    wanted = ListedEntry.objects.filter(
        pk__in=entries.values("pk"), source__enabled=True, state__in=_OPEN
    )
    count = wanted.count()
    on_demand.collect_now(ScraperSetting.objects.filter(pk__in=wanted.values("source")))
    wanted.filter(state=EntryState.FAILED).update(
        state=EntryState.WAITING, failing_since=timezone.now()
    )
    return count


@transaction.atomic
def resolve(failures: QuerySet[FailedTask]) -> int:
    """Closes the failures, and stops trying their pages. Returns how many were closed.

    A source that is still being tried, and failing, would only open its failure again.
    """
    failing = ScraperSetting.objects.enabled().exclude(last_error="").values("origin")
    rows = list(failures.filter(resolved_at=None).exclude(stage=Stage.DISCOVER, origin__in=failing))
    for some in batched(rows, _AT_ONCE):
        entries = _entries_behind([row for row in some if row.stage in (Stage.FETCH, Stage.STORE)])
        retries.stop_trying(entries.filter(failing_since__isnull=False))
        FailedTask.objects.filter(pk__in=[row.pk for row in some]).resolve()
    return len(rows)


def _retry_pages(failures: Sequence[FailedTask]) -> int:
    entries = _entries_behind(failures)
    still_open = set(entries.filter(state__in=_OPEN).values_list("url_hash", flat=True))
    tried = retry_entries(entries)
    stored = DedupService().find_all({row.url_hash for row in failures} - still_open).values()
    pages = [article.pk for article in stored if not fetch_pdf(article)]
    return (
        tried
        + len(stored)
        - len(pages)
        + on_demand.fetch_again(Article.objects.filter(pk__in=pages))
    )


def _entries_behind(failures: Sequence[FailedTask]) -> QuerySet[ListedEntry]:
    behind = Q(pk__in=[])
    for origin in {row.origin_id for row in failures}:
        hashes = [row.url_hash for row in failures if row.origin_id == origin]
        behind |= Q(source__origin=origin, url_hash__in=hashes)
    return ListedEntry.objects.filter(behind)
