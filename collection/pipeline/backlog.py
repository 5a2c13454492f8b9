"""Turns the entries that wait in the database into fetch tasks, a few at a time."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.timesince import timeuntil

from collection.models import EntryState, ListedEntry
from collection.pipeline import delivery
from collection.pipeline.claims import Claims
from collection.pipeline.executor import Executor, FetchTask
from collection.pipeline.report import Report
from collection.pipeline.source_run import Item, SourceRun
from collection.scrapers.arxiv import ArxivScraper
from processing.db.batches import batches
from processing.ingest.dedup import DedupService
from processing.models import FailedTask, Stage

QUEUED_PER_SOURCE = 40
QUEUED_IN_ALL = 2000  # beyond this, each source gets just enough to keep its host busy
FEWEST_QUEUED = 4

_UNFINISHED = (EntryState.WAITING, EntryState.REFETCH)


class Backlog:
    def __init__(self, executor: Executor, claims: Claims, report: Report) -> None:
        self._executor, self._claims, self._report = executor, claims, report
        # For each article being fetched, the other sources' entries that wait for it.
        self._in_hand: dict[str, list[Item]] = {}

    def find(self, source_runs: Collection[SourceRun]) -> None:
        """Notes which of the sources have entries left from earlier runs."""
        left = ListedEntry.objects.filter(
            state__in=_UNFINISHED, source__in=[source_run.source.pk for source_run in source_runs]
        )
        sources = set(left.values_list("source", flat=True).distinct())
        for source_run in source_runs:
            source_run.has_backlog = source_run.source.pk in sources

    def top_up(self, source_runs: Collection[SourceRun]) -> None:
        items: list[Item] = []
        for source_run in source_runs:
            is_crowded = self._executor.queued + len(items) > QUEUED_IN_ALL
            wanted = FEWEST_QUEUED if is_crowded else QUEUED_PER_SOURCE
            in_hand = source_run.fetching + source_run.waiting_for_others
            if source_run.has_backlog and not source_run.is_listing and in_hand <= wanted // 2:
                items += self._load(source_run, wanted)
        for some in batches(items, QUEUED_IN_ALL):
            self._offer(some)

    def release(self, finished: Sequence[Item]) -> None:
        """Lets the entries that waited for these find them known, or try for themselves."""
        waiting = [other for item in finished for other in self._in_hand.pop(item.entry.url_hash)]
        for item in waiting:
            item.source_run.waiting_for_others -= 1
        self._report.steps_done += len(finished)
        self._offer([item for item in waiting if not item.source_run.is_withdrawn])

    def _load(self, source_run: SourceRun, wanted: int) -> list[Item]:
        unfinished = _unfinished(source_run)
        entries = list(
            unfinished.filter(id__gt=source_run.backlog_position).order_by("id")[:wanted]
        )
        source_run.has_backlog = len(entries) == wanted
        if not source_run.backlog_position:
            self._expect(source_run, unfinished.count() if source_run.has_backlog else len(entries))
        source_run.backlog_position = entries[-1].pk if entries else 0
        return [
            Item.of(source_run, entry)
            for entry in entries
            if entry.url_hash not in source_run.dealt_with
        ]

    def _expect(self, source_run: SourceRun, count: int) -> None:
        self._report.steps += count
        if count and isinstance(source_run.scraper, ArxivScraper) and source_run.source.fetch_pdf:
            now = timezone.now()
            end = now + timedelta(seconds=count * source_run.scraper.seconds_per_pdf())
            is_brief = end - now < timedelta(minutes=1)
            span = "under a minute" if is_brief else f"about {timeuntil(end, now)}"
            self._report.notices.append(
                f"{source_run.source}: {count} PDF{'s' * (count > 1)} to fetch, "
                f"which will take {span} at arXiv's pace."
            )

    def _offer(self, items: Sequence[Item]) -> None:
        if not items:
            return
        hashes = {item.entry.url_hash for item in items}
        # In this order: what another run stores after the look-up, it had claimed before.
        claimed = self._claims.claim_pages(hashes)
        known = DedupService().known(hashes)
        waiting = (item for item in items if item.entry.state == EntryState.WAITING)
        duplicates = [item for item in waiting if item.entry.url_hash in known]
        delivery.send_on(duplicates)  # which may find that a known paper still lacks its PDF
        delivery.remember(duplicates)
        for item in items:
            url_hash = item.entry.url_hash
            is_needed = url_hash not in known or item.entry.state == EntryState.REFETCH
            if not is_needed or url_hash not in claimed:
                self._report.steps_done += 1
            elif url_hash in self._in_hand:
                self._in_hand[url_hash].append(item)
                item.source_run.waiting_for_others += 1
            else:
                self._in_hand[url_hash] = []
                item.source_run.fetching += 1
                self._executor.submit(FetchTask(item.source_run.scraper, item.job, item))


def _unfinished(source_run: SourceRun) -> QuerySet[ListedEntry]:
    entries = ListedEntry.objects.filter(source=source_run.source, state__in=_UNFINISHED)
    if source_run.by_hand:
        return entries
    resting = FailedTask.objects.filter(
        url_hash=OuterRef("url_hash"),
        stage__in=[Stage.FETCH, Stage.STORE],
        origin=source_run.source.origin_id,
        next_try_at__gt=timezone.now(),
    )
    return entries.exclude(Exists(resting))
