"""Sends articles to processing, and notes on each entry what became of it."""

from collections.abc import Sequence

from collection.models import EntryState, ListedEntry
from collection.pipeline.report import FILTERED
from collection.pipeline.source_run import Fetched, Item
from collection.scrapers.values import ScrapedArticle
from processing.db.batches import batches
from processing.events import ArticleOutcome, ArticleScrapedEvent, article_scraped
from processing.ingest.dedup import DedupService
from processing.ingest.handlers import handle_article_scraped
from processing.keywords import KeywordMatch
from processing.models import FailedTask, SourceType, Stage
from processing.text.cleaning import storable

ARTICLES_PER_COMMIT = 200

_COLLECTED = (EntryState.STORED, EntryState.DUPLICATE, EntryState.REFETCH)


def keywords_in(item: Item, article: ScrapedArticle) -> KeywordMatch:
    return item.source_run.keywords.match(*item.job.texts_to_match(article))


def as_event(item: Item, article: ScrapedArticle) -> ArticleScrapedEvent:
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
        keywords=keywords_in(item, article).matched,
        entry_key=item.job.entry_key,
        origin_id=item.source_run.source.origin_id,
    )


def store(fetched: Sequence[Fetched]) -> None:
    for some in batches(fetched, ARTICLES_PER_COMMIT):
        events = [as_event(item, article) for item, article in some]
        replies = article_scraped.send_robust(ScrapedArticle, events=events)
        outcomes = next(reply for receiver, reply in replies if receiver is handle_article_scraped)
        if isinstance(outcomes, Exception):  # not even the failure could be recorded
            raise outcomes
        mended = [
            item.entry.url_hash
            for (item, article), outcome in zip(some, outcomes, strict=True)
            if _settle(item, article, outcome)
        ]
        resolve_failures(mended)


def send_on(known: Sequence[Item]) -> None:
    """Known articles are not fetched again. Processing forwards its own copy, or drops them."""
    store([(item, item.job.as_listed()) for item in known])
    # A paper may have come through a feed, or before PDFs were switched on.
    untried = [
        item
        for item in known
        if item.job.source_type == SourceType.ARXIV
        and item.entry.page_length is None
        and item.source_run.scraper.fetch_url(item.job)
    ]
    for some in batches(untried, ARTICLES_PER_COMMIT):
        lacking = DedupService().papers_without_pdf([item.entry.url_hash for item in some])
        for item in some:
            if item.entry.url_hash in lacking:
                put_in_backlog(item, EntryState.REFETCH)


def mark_filtered(item: Item, reason: str) -> None:
    item.source_run.report.counts[FILTERED] += 1
    if item.entry.state == EntryState.WAITING:
        resolve_failures([item.entry.url_hash])
    if item.entry.state not in _COLLECTED:
        item.entry.state, item.entry.note, item.entry.job = EntryState.FILTERED, reason, None
        item.entry.settings_hash = item.source_run.scraper.rules


def put_in_backlog(item: Item, state: EntryState) -> None:
    leave_for_later(item, state)
    item.source_run.has_backlog = True


def leave_for_later(item: Item, state: EntryState) -> None:
    """Keeps on the entry all that a later run needs to finish it."""
    item.entry.state, item.entry.job = state, storable(item.job.metadata)


def resolve_failures(url_hashes: Sequence[str]) -> None:
    if url_hashes:
        stages = [Stage.FETCH, Stage.STORE]
        FailedTask.objects.filter(url_hash__in=url_hashes, stage__in=stages).resolve()


def remember(items: Sequence[Item]) -> None:
    ListedEntry.objects.save_all([item.entry for item in items])


def _settle(item: Item, article: ScrapedArticle, outcome: ArticleOutcome) -> bool:
    """Returns whether this ends an earlier failure, if there was one."""
    source_run, entry = item.source_run, item.entry
    source_run.report.counts[outcome] += 1
    if outcome == ArticleOutcome.FAILED:
        source_run.report.note_problem(entry.url, "It could not be saved; see the failure log.")
        source_run.dealt_with.add(entry.url_hash)
        if entry.state not in _COLLECTED:
            leave_for_later(item, EntryState.WAITING)
        return False
    was_waiting = entry.state == EntryState.WAITING
    if outcome == ArticleOutcome.NEW:
        entry.state, entry.job = EntryState.STORED, None
        entry.note = storable(article.extra.get("text_note") or article.extra.get("pdf_error", ""))
    elif entry.state not in _COLLECTED:
        entry.state, entry.job, entry.note = EntryState.DUPLICATE, None, ""
    return was_waiting and entry.page_length != 0  # zero: stored, but its page is still missing
