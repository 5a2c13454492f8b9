"""The pipeline. Commands, the admin and workers all collect through `collect`."""

import time
from collections.abc import Callable
from contextlib import closing

from collection.models import SourceQuerySet, Trigger
from collection.pipeline import arrivals, intake
from collection.pipeline.backlog import Backlog
from collection.pipeline.claims import Claims, claiming, free_dead_runs
from collection.pipeline.executor import DiscoverTask, Executor, FetchTask, Result, Task
from collection.pipeline.report import Report
from collection.pipeline.signals import run_finished
from collection.pipeline.source_run import Item, SourceRun
from collection.pipeline.wrap_up import wrap_up
from collection.scrapers.context import ScraperContext, open_context
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import Listing, ScrapedArticle
from collection.web.errors import FetchError

SOURCES_PER_CLAIM = 50
MOST_SOURCES_AT_ONCE = 1000
GATHER_SECONDS = 0.2  # results that arrive within this time are written together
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
            open_context() as context,
            claiming(context.token, trigger, sources, report) as claims,
            closing(Executor(context.web.throttles)) as executor,
        ):
            _Run(context, claims, executor, report, by_hand).work(seconds, watch)
    run_finished.send(Report)
    return report


class _Run:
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
        self.source_runs: list[SourceRun] = []
        self.life_shown_at = time.monotonic()
        report.steps = len(claims.unclaimed)

    def work(self, seconds: float, watch: Callable[[Report], None]) -> None:
        stop_at = time.monotonic() + seconds
        while (self.claims.unclaimed or self.source_runs) and time.monotonic() < stop_at:
            self.handle(self.gather())
            self.backlog.top_up(self.source_runs)
            self.end([source_run for source_run in self.source_runs if source_run.is_done])
            watch(self.report)
        self.wind_down()

    def gather(self) -> list[tuple[Task, Result]]:
        """Waits for a batch of results, and keeps the threads supplied meanwhile."""
        until = time.monotonic() + GATHER_SECONDS
        while self.claims.unclaimed and time.monotonic() < until:
            if len(self.source_runs) < MOST_SOURCES_AT_ONCE and self.executor.could_use_more:
                self.admit_sources()  # no sooner, which leaves the rest to other runs
            if self.executor.wait(GLANCE_SECONDS):
                until = 0
        return self.executor.results(until - time.monotonic())

    def handle(self, results: list[tuple[Task, Result]]) -> None:
        self.keep_in_touch()
        if results:
            self.drop_withdrawn_sources()
        discovered: list[tuple[SourceRun, Result]] = []
        fetched: list[tuple[Item, ScrapedArticle | FetchError]] = []
        for task, result in results:
            if isinstance(task, FetchTask) and not isinstance(result, Listing):
                task.owner.source_run.fetching -= 1
                fetched.append((task.owner, result))
            elif not task.owner.is_withdrawn:
                discovered.append((task.owner, result))

        intake.take_in(
            [(source_run, got) for source_run, got in discovered if isinstance(got, Listing)]
        )
        for source_run, result in discovered:
            self.go_on_listing(source_run, result)
        wanted = [(item, got) for item, got in fetched if not item.source_run.is_withdrawn]
        dropped = [item for item, _ in fetched if item.source_run.is_withdrawn]
        self.backlog.release(arrivals.receive(wanted, self.source_runs) + dropped)

    def admit_sources(self) -> None:
        factory = ScraperFactory(self.context)
        source_runs = []
        for source, is_due_for_listing in self.claims.claim_sources(SOURCES_PER_CLAIM):
            by_hand = self.by_hand or source.requested_at is not None
            source_runs.append(source_run := SourceRun.of(source, factory, by_hand=by_hand))
            if by_hand or is_due_for_listing:
                source_run.is_listing = True
                self.executor.submit(DiscoverTask(source_run.scraper, source_run))
        self.backlog.find(source_runs)
        self.source_runs += source_runs
        self.report.sources += [source_run.report for source_run in source_runs]

    def go_on_listing(self, source_run: SourceRun, result: Result) -> None:
        if isinstance(result, Listing) and result.has_more:
            self.executor.submit(DiscoverTask(source_run.scraper, source_run))
        else:
            source_run.is_listing, source_run.has_listed = False, True
            source_run.error = result if isinstance(result, FetchError) else None
            self.report.steps_done += 1

    def drop_withdrawn_sources(self) -> None:
        held = self.claims.still_held()
        for source_run in [
            source_run for source_run in self.source_runs if source_run.source.pk not in held
        ]:
            source_run.is_withdrawn = True
            self.source_runs.remove(source_run)
            unbegun = self.executor.cancel(source_run.scraper)
            self.backlog.release([*unbegun, *(item for _, (item, _) in source_run.held)])

    def end(self, source_runs: list[SourceRun]) -> None:
        if source_runs:
            wrap_up(source_runs, self.claims.run)
            self.source_runs = [
                source_run for source_run in self.source_runs if source_run not in source_runs
            ]

    def wind_down(self) -> None:
        """Takes in what is under way. The rest stays in the backlog for the next run."""
        self.executor.close()
        while self.executor.is_busy:
            self.handle(self.executor.results(GATHER_SECONDS))
        for source_run in self.source_runs:
            source_run.has_backlog |= bool(source_run.fetching)
            source_run.fetching = 0
        self.handle([])
        self.end(self.source_runs)

    def keep_in_touch(self) -> None:
        if time.monotonic() - self.life_shown_at > SIGN_OF_LIFE_SECONDS:
            self.claims.show_life()
            self.context.web.throttles.share_pauses()
            free_dead_runs()
            self.life_shown_at = time.monotonic()
