"""The event loop. Commands, the admin and workers all collect through `collect`.

It keeps the executor's threads supplied, and hands what they bring back to `stages`.
"""

import time
from collections.abc import Callable
from contextlib import closing

from django.utils import timezone

from collection.models import ListedEntry, SourceQuerySet, Trigger
from collection.pipeline import stages
from collection.pipeline.backlog import Backlog
from collection.pipeline.claims import Claims, claiming, free_dead_runs
from collection.pipeline.executor import DiscoverTask, Executor, Result, Task
from collection.pipeline.lookalikes import Lookalikes
from collection.pipeline.report import Report
from collection.pipeline.signals import run_finished
from collection.pipeline.source_run import Item, SourceRun
from collection.pipeline.wrap_up import wrap_up
from collection.scrapers.context import ScraperContext, open_context
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import Listing, ScrapedArticle
from collection.web.errors import FetchError
from processing.db.checkpoints import checkpointing_aside

SOURCES_PER_CLAIM = {Trigger.WORKER: 50, Trigger.COMMAND: 250}  # a worker leaves more to others
MOST_SOURCES_AT_ONCE = 1000
# Results that arrive together are written together. The first soon, since they lead to more work.
FIRST_GATHER_SECONDS, GATHER_SECONDS = 0.02, 0.4
GLANCE_SECONDS = 0.01
SIGN_OF_LIFE_SECONDS = 2


def collect(
    sources: SourceQuerySet,
    trigger: Trigger = Trigger.COMMAND,
    *,
    by_hand: bool = True,
    seconds: float = float("inf"),
    watch: Callable[[Report], None] = lambda report: None,
) -> Report:
    """Collects from the enabled sources. After `seconds` it begins nothing more."""
    report, sources = Report(), sources.enabled()
    free_dead_runs()
    if sources.exists():
        with (
            checkpointing_aside(),
            open_context() as context,
            claiming(context.token, trigger, sources, report) as claims,
            closing(Executor(context.web.throttles)) as executor,
        ):
            _Loop(context, claims, executor, report, by_hand).work(seconds, watch)
    run_finished.send(Report)
    return report


class _Loop:
    def __init__(
        self,
        context: ScraperContext,
        claims: Claims,
        executor: Executor,
        report: Report,
        by_hand: bool,
    ) -> None:
        self.context, self.claims, self.executor = context, claims, executor
        self.report, self.by_hand = report, by_hand
        self.backlog = Backlog(executor, claims, report)
        self.lookalikes = Lookalikes(self.backlog.fetching)
        self.active: dict[int, SourceRun] = {}  # by source
        self.listing: set[SourceRun] = set()
        self.gather_seconds = FIRST_GATHER_SECONDS
        self.life_shown_at = time.monotonic()
        report.steps = len(claims.unclaimed)

    def work(self, seconds: float, watch: Callable[[Report], None]) -> None:
        stop_at = time.monotonic() + seconds
        while (self.claims.unclaimed or self.active) and time.monotonic() < stop_at:
            self.handle(self.gather())
            self.backlog.top_up()
            self.end([run for run in self.active.values() if not self.has_work(run)])
            watch(self.report)
        self.wind_down()

    def gather(self) -> list[tuple[Task, Result]]:
        """Waits for a batch of results, and keeps the threads supplied meanwhile."""
        until = time.monotonic() + self.gather_seconds
        while self.claims.unclaimed and time.monotonic() < until:
            if len(self.active) < MOST_SOURCES_AT_ONCE and self.executor.could_use_more:
                self.admit_sources()  # no sooner, which leaves the rest to other runs
            if self.executor.wait(GLANCE_SECONDS):
                until = 0
        if results := self.executor.results(until - time.monotonic()):
            self.gather_seconds = min(1.5 * self.gather_seconds, GATHER_SECONDS)
        return results

    def admit_sources(self) -> None:
        factory, last_entry = ScraperFactory(self.context), ListedEntry.objects.last_id()
        only_fetching = []
        count = SOURCES_PER_CLAIM[Trigger(self.claims.run.trigger)]
        for source, is_due_for_listing in self.claims.claim_sources(count):
            by_hand = self.by_hand or source.requested_at is not None
            source_run = SourceRun.of(source, factory, last_entry, by_hand=by_hand)
            self.active[source.pk] = source_run
            self.report.sources.append(source_run.report)
            if (
                by_hand
                or is_due_for_listing
                or (source_run.pager.is_behind and not source.retry_at)
            ):
                self.listing.add(source_run)
                self.executor.submit(DiscoverTask(source_run.scraper, source_run))
            else:
                only_fetching.append(source_run)
        self.backlog.open(only_fetching)

    def handle(self, results: list[tuple[Task, Result]]) -> None:
        self.keep_in_touch()
        if results:
            self.drop_withdrawn_sources()
        owned = [(task.owner, got) for task, got in results]
        with self.context.parsers.holding_back_large_documents():  # or their texts would pile up
            if discovered := [(owner, got) for owner, got in owned if owner in self.listing]:
                self.take_listings(discovered)
            self.take_pages([(owner, got) for owner, got in owned if isinstance(owner, Item)])

    def take_pages(self, pages: list[tuple[Item, Result]]) -> None:
        self.backlog.fetching.subtract(item.source_run for item, _ in pages)
        wanted = [(item, got) for item, got in pages if item.source_run.source.pk in self.active]
        finished = stages.take_pages(
            [(item, got) for item, got in wanted if isinstance(got, ScrapedArticle)],
            [(item, got) for item, got in wanted if isinstance(got, FetchError)],
            self.lookalikes,
        )
        dropped = [item for item, _ in pages if item.source_run.source.pk not in self.active]
        self.backlog.release(finished + dropped)

    def take_listings(self, discovered: list[tuple[SourceRun, Result]]) -> None:
        stages.take_listings([(run, got) for run, got in discovered if isinstance(got, Listing)])
        listed = []
        for source_run, result in discovered:
            pager = source_run.pager
            if isinstance(result, FetchError):
                stages.take_listing_failure(source_run, result)
            has_more = isinstance(result, Listing) and result.has_more
            if has_more or (not source_run.error and pager.turn()):
                self.executor.submit(DiscoverTask(source_run.scraper, source_run, pager.page_url))
            else:
                source_run.listed_at = timezone.now()
                listed.append(source_run)
        self.listing.difference_update(listed)
        self.report.steps_done += len(listed)
        self.backlog.open(listed)

    def has_work(self, source_run: SourceRun) -> bool:
        return source_run in self.listing or self.backlog.has_work(source_run)

    def drop_withdrawn_sources(self) -> None:
        """Those that were deleted, switched off or taken over meanwhile."""
        for pk in self.active.keys() - self.claims.still_held():
            source_run = self.active.pop(pk)
            self.listing.discard(source_run)
            self.backlog.drop(source_run)
            unbegun = self.executor.cancel(source_run.scraper)
            self.backlog.release(unbegun + self.lookalikes.drop(source_run))

    def end(self, source_runs: list[SourceRun]) -> None:
        if source_runs:
            unfinished = {run for run in source_runs if self.has_work(run) or run.pager.is_behind}
            wrap_up(source_runs, unfinished, self.claims.run)
            for source_run in source_runs:
                del self.active[source_run.source.pk]

    def wind_down(self) -> None:
        """Takes in what is under way. The rest stays in the backlog for the next run."""
        self.executor.close()
        while self.executor.is_busy:
            self.handle(self.executor.results(GATHER_SECONDS))
        self.backlog.fetching.clear()  # so that no page is held for those that never began
        self.handle([])
        self.end(list(self.active.values()))

    def keep_in_touch(self) -> None:
        if time.monotonic() - self.life_shown_at > SIGN_OF_LIFE_SECONDS:
            self.claims.show_life()
            self.context.web.throttles.share_pauses()
            free_dead_runs()
            self.life_shown_at = time.monotonic()
