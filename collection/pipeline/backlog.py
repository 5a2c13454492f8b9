"""Turns the entries that wait in the database into fetch tasks, newest first, a few at a time."""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import batched

from django.utils import timezone

from collection.models import EntryState, ListedEntry
from collection.models.entry import UNFINISHED
from collection.pipeline import delivery
from collection.pipeline.claims import Claims
from collection.pipeline.executor import Executor, FetchTask
from collection.pipeline.report import Report
from collection.pipeline.source_run import Item, SourceRun
from processing.ingest.dedup import DedupService
from processing.models import FailedTask, Stage

QUEUED_PER_SOURCE = 40
QUEUED_IN_ALL = 2000  # beyond this, each source gets just enough to keep its host busy
FEWEST_QUEUED = 4


class Backlog:
    def __init__(self, executor: Executor, claims: Claims, report: Report) -> None:
        self._executor, self._claims, self._report = executor, claims, report
        self._waiting: dict[SourceRun, deque[int]] = {}  # the ids of entries not yet offered
        self._in_hand: Counter[SourceRun] = Counter()  # offered, and not yet finished with
        self.fetching: Counter[SourceRun] = Counter()  # of those, with the executor
        # For each article being fetched, the other sources' entries that wait for it.
        self._followers: dict[str, list[Item]] = {}

    def open(self, source_runs: Collection[SourceRun]) -> None:
        """Finds what these sources have waiting, from this run's listing and from earlier runs."""
        by_source = {source_run.source.pk: source_run for source_run in source_runs}
        entries = ListedEntry.objects.filter(state__in=UNFINISHED, source__in=by_source)
        rows = entries.order_by("-priority", "id").values_list("source", "id", "failing_since")
        resting = _resting(source_runs) if any(failing for _, _, failing in rows) else ()
        for source, pk, _ in rows:
            if pk not in resting:
                self._waiting.setdefault(by_source[source], deque()).append(pk)
                self._report.steps += 1
        for source_run in source_runs:
            jobs = len(self._waiting.get(source_run, ()))
            if jobs and (forecast := source_run.scraper.forecast(jobs)):
                self._report.notices.append(f"{source_run.source}: {forecast}")

    def has_work(self, source_run: SourceRun) -> bool:
        return source_run in self._waiting or self._in_hand[source_run] > 0

    def top_up(self) -> None:
        owners: dict[int, SourceRun] = {}
        for source_run, ids in list(self._waiting.items()):
            is_crowded = self._executor.queued + len(owners) > QUEUED_IN_ALL
            wanted = FEWEST_QUEUED if is_crowded else QUEUED_PER_SOURCE
            if self._in_hand[source_run] <= wanted // 2:
                owners |= {ids.popleft(): source_run for _ in range(min(wanted, len(ids)))}
            if not ids:
                del self._waiting[source_run]
        for some in batched(owners, QUEUED_IN_ALL):
            entries = ListedEntry.objects.filter(state__in=UNFINISHED).in_bulk(some)
            items = [Item.of(owners[pk], entries[pk]) for pk in some if pk in entries]
            self._in_hand.update(item.source_run for item in items)
            self._offer(items)

    def release(self, finished: Sequence[Item]) -> None:
        """Lets the entries that waited for these find them known, or try for themselves."""
        self._finish(finished)
        self._offer([other for item in finished for other in self._followers.pop(item.claim)])

    def drop(self, source_run: SourceRun) -> None:
        """Offers nothing more of this source."""
        self._waiting.pop(source_run, None)
        for followers in self._followers.values():
            followers[:] = [item for item in followers if item.source_run is not source_run]

    def _finish(self, items: Sequence[Item]) -> None:
        self._in_hand.subtract(item.source_run for item in items)
        self._report.steps_done += len(items)

    def _offer(self, items: Sequence[Item]) -> None:
        if not items:
            return
        hashes = {item.entry.article_hash for item in items}
        # In this order: what another run stores after the look-up, it had claimed before.
        claimed = self._claims.claim_pages(hashes)
        known = DedupService().known(hashes)
        waiting = (item for item in items if item.entry.state == EntryState.WAITING)
        duplicates = [item for item in waiting if item.entry.article_hash in known]
        delivery.send_on(duplicates)  # which may find that a page or a PDF is still missing
        delivery.remember(duplicates)
        for item in items:
            item.claim = item.entry.article_hash
            is_needed = item.claim not in known or item.entry.state == EntryState.REFETCH
            if not is_needed or item.claim not in claimed:
                self._finish([item])
            elif item.claim in self._followers:
                self._followers[item.claim].append(item)
            else:
                self._followers[item.claim] = []
                self.fetching[item.source_run] += 1
                self._executor.submit(FetchTask(item.source_run.scraper, item.job, item))


def _resting(source_runs: Collection[SourceRun]) -> set[int]:
    """The ids of entries whose next try is not due, or that this run has tried already."""
    by_origin = {source_run.source.origin_id: source_run for source_run in source_runs}
    failures = FailedTask.objects.unresolved().filter(
        origin__in=by_origin, stage__in=[Stage.FETCH, Stage.STORE]
    )
    now = timezone.now()

    def rests(source_run: SourceRun, failed_at: datetime, next_try_at: datetime | None) -> bool:
        is_early = bool(next_try_at and next_try_at > now and not source_run.by_hand)
        return is_early or failed_at >= source_run.started_at

    resting = {
        (by_origin[origin].source.pk, url_hash)
        for origin, url_hash, failed_at, next_try_at in failures.values_list(
            "origin", "url_hash", "failed_at", "next_try_at"
        )
        if rests(by_origin[origin], failed_at, next_try_at)
    }
    stuck = ListedEntry.objects.stuck().filter(source__in=[run.source.pk for run in source_runs])
    stuck = stuck.only("source", "url_hash", "duplicate_of")
    return {entry.pk for entry in stuck if (entry.source_id, entry.article_hash) in resting}
