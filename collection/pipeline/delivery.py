"""Sends articles to processing, and notes on each entry what became of it."""

from collections.abc import Sequence
from itertools import batched

from django.utils import timezone

from collection.models import EntryState, ListedEntry, Reason
from collection.pipeline.report import FILTERED
from collection.pipeline.source_run import Fetched, Item
from collection.scrapers.values import ScrapedArticle
from processing.events import ArticleOutcome, ArticleScrapedEvent
from processing.ingest.dedup import DedupService
from processing.ingest.handlers import send_scraped
from processing.ingest.storage import replace_text
from processing.models import FailedTask, Stage, TextSource
from processing.text.cleaning import storable

ARTICLES_PER_COMMIT = 1000  # each commit writes out index pages from all over the archive
COLLECTED = (EntryState.STORED, EntryState.DUPLICATE, EntryState.REFETCH)


def as_event(
    article: ScrapedArticle, url_hash: str, origin_id: int | None, keywords: tuple[str, ...] = ()
) -> ArticleScrapedEvent:
    return ArticleScrapedEvent(
        url=article.url,
        title=article.title,
        content=article.content,
        source=article.source,
        source_type=article.source_type,
        topic_id=article.topic_id,
        published_at=article.published_at,
        metadata=article.extra,
        authors=article.authors,
        keywords=keywords,
        stored_hash=url_hash,
        origin_id=origin_id,
        prepared=article.prepared,
    )


def store(fetched: Sequence[Fetched]) -> None:
    for some in batched(fetched, ARTICLES_PER_COMMIT):
        outcomes = send_scraped([event_of(item, article) for item, article in some])
        mended = [
            failed
            for (item, article), outcome in zip(some, outcomes, strict=True)
            for failed in _settle(item, article, outcome)
        ]
        resolve_failures(mended)


def replace(item: Item, article: ScrapedArticle) -> None:
    replace_text(event_of(item, article))


def send_on(known: Sequence[Item]) -> None:
    """Known articles are not fetched again. Processing forwards its own copy, or drops them."""
    _stop_missing_what_has_come(known)
    store([(item, item.job.as_listed()) for item in known])
    # A paper may have come through a feed, or before PDFs were switched on.
    untried = [
        item
        for item in known
        if item.entry.page_length is None
        and item.source_run.scraper.wants_pdf(item.job)
        and item.source_run.scraper.fetch_url(item.job)
    ]
    for some in batched(untried, ARTICLES_PER_COMMIT):
        lacking = DedupService().papers_without_pdf([item.entry.article_hash for item in some])
        for item in some:
            if item.entry.article_hash in lacking:
                leave_for_later(item, EntryState.REFETCH)


def mark_filtered(item: Item, cause: str) -> None:
    entry = item.entry
    item.source_run.report.counts[FILTERED] += 1
    if entry.state in (EntryState.WAITING, EntryState.FAILED):
        resolve_failures([entry.article_hash])
    if entry.state not in COLLECTED:
        entry.state, entry.job, entry.failing_since = EntryState.FILTERED, None, None
        entry.reason, entry.note = Reason.KEYWORDS, cause
        entry.settings_hash = item.source_run.scraper.settings_hash


def leave_for_later(item: Item, state: EntryState) -> None:
    """Keeps on the entry all that a later run needs to finish it."""
    item.entry.state, item.entry.job = state, storable(item.job.metadata)


def resolve_failures(url_hashes: Sequence[str]) -> None:
    if url_hashes:
        stages = [Stage.FETCH, Stage.STORE]
        FailedTask.objects.filter(url_hash__in=url_hashes, stage__in=stages).resolve()


def remember(items: Sequence[Item]) -> None:
    ListedEntry.objects.save_all([item.entry for item in items])


def event_of(item: Item, article: ScrapedArticle) -> ArticleScrapedEvent:
    origin_id = item.source_run.source.origin_id
    return as_event(article, item.entry.article_hash, origin_id, item.matched)


def _settle(item: Item, article: ScrapedArticle, outcome: ArticleOutcome) -> set[str]:
    """Returns the hashes under which an earlier failure, if there was one, is now mended."""
    report, entry = item.source_run.report, item.entry
    report.counts[outcome] += 1
    if outcome == ArticleOutcome.FAILED:
        report.note_problem(entry.url, "It could not be saved; see the failure log.")
        if entry.state not in COLLECTED:
            leave_for_later(item, EntryState.WAITING)
            entry.failing_since = entry.failing_since or timezone.now()
        return set()
    if entry.state in COLLECTED and outcome != ArticleOutcome.NEW:
        return set()
    was_unfinished = entry.state in (EntryState.WAITING, EntryState.FAILED)
    entry.state = EntryState.STORED if outcome == ArticleOutcome.NEW else EntryState.DUPLICATE
    entry.job = None
    if entry.failing_since and entry.reason:  # the listed text is stored, and the page still missed
        leave_for_later(item, EntryState.REFETCH)
        return set()
    entry.failing_since = None
    if entry.page_length == 0:  # the page is given up, which the failure log goes on saying
        return set()
    entry.reason = item.job.no_page
    entry.note = storable(article.extra.get("text_note") or article.extra.get("pdf_error", ""))
    return {entry.url_hash, entry.article_hash} if was_unfinished else set()


def _stop_missing_what_has_come(known: Sequence[Item]) -> None:
    """Another source may have read the page that failed for this one."""
    if missing := [item.entry for item in known if item.entry.failing_since]:
        stored = DedupService().find_all([entry.article_hash for entry in missing])
        for entry in missing:
            article = stored.get(entry.article_hash)
            has_come = not article or article.metadata.get("text_source") == TextSource.PAGE
            if has_come and entry.state != EntryState.REFETCH:
                entry.failing_since = entry.page_length = None
