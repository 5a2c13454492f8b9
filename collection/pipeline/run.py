"""The pipeline. Commands, the admin and workers all collect through `collect`."""

import time
from collections.abc import Callable
from contextlib import closing

from collection import notifications
from collection.executor import DiscoverTask, Executor, FetchTask, Result, Task
from collection.models import SourceQuerySet, Trigger
from collection.pipeline import arrivals, intake
from collection.pipeline.backlog import Backlog
from collection.pipeline.claims import Claims, claiming, free_dead_runs
from collection.pipeline.report import Report
from collection.pipeline.visit import Item, Visit
from collection.pipeline.wrap_up import wrap_up
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import Listing, ScrapedArticle
from collection.toolkit import Toolkit, open_toolkit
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
            open_toolkit() as toolkit,
            claiming(toolkit.token, trigger, sources, report) as claims,
            closing(Executor(toolkit.web.gates)) as executor,
        ):
            _Run(toolkit, claims, executor, report, by_hand).work(seconds, watch)
    notifications.tell_editors()
    return report


class _Run:
    def __init__(
        self, toolkit: Toolkit, claims: Claims, executor: Executor, report: Report, by_hand: bool
    ) -> None:
        self.toolkit, self.claims, self.executor = toolkit, claims, executor
        self.report, self.by_hand = report, by_hand
        self.backlog = Backlog(executor, claims, report)
        self.visits: list[Visit] = []
        self.life_shown_at = time.monotonic()
        report.steps = len(claims.unclaimed)

    def work(self, seconds: float, watch: Callable[[Report], None]) -> None:
        stop_at = time.monotonic() + seconds
        while (self.claims.unclaimed or self.visits) and time.monotonic() < stop_at:
            self.handle(self.gather())
            self.backlog.top_up(self.visits)
            self.end([visit for visit in self.visits if visit.is_done])
            watch(self.report)
        self.wind_down()

    def gather(self) -> list[tuple[Task, Result]]:
        """Waits for a batch of results, and keeps the threads supplied meanwhile."""
        until = time.monotonic() + GATHER_SECONDS
        while self.claims.unclaimed and time.monotonic() < until:
            if len(self.visits) < MOST_SOURCES_AT_ONCE and self.executor.could_use_more:
                self.admit_sources()  # no sooner, which leaves the rest to other runs
            if self.executor.wait(GLANCE_SECONDS):
                until = 0
        return self.executor.results(until - time.monotonic())

    def handle(self, results: list[tuple[Task, Result]]) -> None:
        self.keep_in_touch()
        if results:
            self.drop_withdrawn_sources()
        discovered: list[tuple[Visit, Result]] = []
        fetched: list[tuple[Item, ScrapedArticle | FetchError]] = []
        for task, result in results:
            if isinstance(task, FetchTask) and not isinstance(result, Listing):
                task.owner.visit.fetching -= 1
                fetched.append((task.owner, result))
            elif not task.owner.is_withdrawn:
                discovered.append((task.owner, result))

        intake.take_in([(visit, got) for visit, got in discovered if isinstance(got, Listing)])
        for visit, result in discovered:
            self.go_on_listing(visit, result)
        wanted = [(item, got) for item, got in fetched if not item.visit.is_withdrawn]
        dropped = [item for item, _ in fetched if item.visit.is_withdrawn]
        self.backlog.release(arrivals.receive(wanted, self.visits) + dropped)

    def admit_sources(self) -> None:
        factory = ScraperFactory(self.toolkit)
        visits = []
        for source, is_due_for_listing in self.claims.claim_sources(SOURCES_PER_CLAIM):
            by_hand = self.by_hand or source.requested_at is not None
            visits.append(visit := Visit.of(source, factory, by_hand=by_hand))
            if by_hand or is_due_for_listing:
                visit.is_listing = True
                self.executor.submit(DiscoverTask(visit.scraper, visit))
        self.backlog.find(visits)
        self.visits += visits
        self.report.sources += [visit.report for visit in visits]

    def go_on_listing(self, visit: Visit, result: Result) -> None:
        if isinstance(result, Listing) and result.has_more:
            self.executor.submit(DiscoverTask(visit.scraper, visit))
        else:
            visit.is_listing, visit.has_listed = False, True
            visit.error = result if isinstance(result, FetchError) else None
            self.report.steps_done += 1

    def drop_withdrawn_sources(self) -> None:
        held = self.claims.still_held()
        for visit in [visit for visit in self.visits if visit.source.pk not in held]:
            visit.is_withdrawn = True
            self.visits.remove(visit)
            unbegun = self.executor.cancel(visit.scraper)
            self.backlog.release([*unbegun, *(item for _, (item, _) in visit.held)])

    def end(self, visits: list[Visit]) -> None:
        if visits:
            wrap_up(visits, self.claims.run)
            self.visits = [visit for visit in self.visits if visit not in visits]

    def wind_down(self) -> None:
        """Takes in what is under way. The rest stays in the backlog for the next run."""
        self.executor.close()
        while self.executor.is_busy:
            self.handle(self.executor.results(GATHER_SECONDS))
        for visit in self.visits:
            visit.has_backlog |= bool(visit.fetching)
            visit.fetching = 0
        self.handle([])
        self.end(self.visits)

    def keep_in_touch(self) -> None:
        if time.monotonic() - self.life_shown_at > SIGN_OF_LIFE_SECONDS:
            self.claims.show_life()
            self.toolkit.web.gates.share_pauses()
            free_dead_runs()
            self.life_shown_at = time.monotonic()
