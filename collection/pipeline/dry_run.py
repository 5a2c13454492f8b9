"""Lists sources and counts what a run would do, fetching no article and storing nothing."""

from contextlib import closing
from dataclasses import replace

from collection.models import ListedEntry, SourceQuerySet
from collection.pipeline.executor import DiscoverTask, Executor
from collection.pipeline.intake import identify_all
from collection.pipeline.report import FILTERED, Report
from collection.pipeline.source_run import SourceRun
from collection.pipeline.stages import Triage, sort_out
from collection.scrapers.context import open_context
from collection.scrapers.factory import ScraperFactory
from collection.scrapers.values import Listing
from processing.events import ArticleOutcome
from processing.ingest.dedup import DedupService


def dry_run(sources: SourceQuerySet) -> Report:
    report = Report()
    counted: set[str] = set()
    last_entry = ListedEntry.objects.last_id()
    with open_context() as context, closing(Executor(context.web.throttles)) as executor:
        for source in sources.enabled().select_related("topic").order_by("pk"):
            source_run = SourceRun.of(source, ScraperFactory(context), last_entry, by_hand=True)
            report.sources.append(source_run.report)
            executor.submit(DiscoverTask(source_run.scraper, source_run))
        while executor.is_busy:
            for task, result in executor.results(seconds=1):
                if not isinstance(result, Listing):
                    task.owner.report.error = str(result)
                    task.owner.report.counts[ArticleOutcome.FAILED] += 1
                    continue
                _count(task.owner, sort_out(identify_all([(task.owner, result)])), counted)
                if result.has_more or task.owner.pager.turn():
                    executor.submit(replace(task, page_url=task.owner.pager.page_url))
    return report


def _count(source_run: SourceRun, triage: Triage, counted: set[str]) -> None:
    counts = source_run.report.counts
    new = {item.entry.article_hash for item in triage.complete + triage.to_fetch}
    awaiting = DedupService().awaiting([item.entry.article_hash for item in triage.known])
    counts[FILTERED] += len(triage.filtered)
    counts[ArticleOutcome.NEW] += len(new - counted)
    counts[ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS] += len(awaiting) + len(new & counted)
    counts[ArticleOutcome.DUPLICATE] += len(triage.known) - len(awaiting)
    counted |= new
