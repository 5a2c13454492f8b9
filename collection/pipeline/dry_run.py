"""Lists sources and counts what a run would do, fetching no article and storing nothing."""

from contextlib import closing

from collection.executor import DiscoverTask, Executor
from collection.models import SourceQuerySet
from collection.pipeline.intake import Triage, sort_out
from collection.pipeline.report import FILTERED, Report
from collection.pipeline.visit import Visit
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import Listing
from collection.toolkit import open_toolkit
from processing.dedup import DedupService
from processing.events import ArticleOutcome


def dry_run(sources: SourceQuerySet) -> Report:
    report = Report()
    counted: set[str] = set()
    with open_toolkit() as toolkit, closing(Executor(toolkit.web.gates)) as executor:
        for source in sources.enabled().select_related("topic").order_by("pk"):
            visit = Visit.of(source, ScraperFactory(toolkit), by_hand=True)
            report.sources.append(visit.report)
            executor.submit(DiscoverTask(visit.scraper, visit))
        while executor.is_busy:
            for task, result in executor.results(seconds=1):
                if not isinstance(result, Listing):
                    task.owner.report.error = str(result)
                    task.owner.report.counts[ArticleOutcome.FAILED] += 1
                    continue
                _count(task.owner, sort_out([(task.owner, result)]), counted)
                if result.has_more:
                    executor.submit(task)
    return report


def _count(visit: Visit, triage: Triage, counted: set[str]) -> None:
    counts = visit.report.counts
    new = {item.entry.url_hash for item in triage.complete + triage.to_fetch}
    awaiting = DedupService().awaiting([item.entry.url_hash for item in triage.known])
    counts[FILTERED] += len(triage.filtered)
    counts[ArticleOutcome.NEW] += len(new - counted)
    counts[ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS] += len(awaiting) + len(new & counted)
    counts[ArticleOutcome.DUPLICATE] += len(triage.known) - len(awaiting)
    counted |= new
