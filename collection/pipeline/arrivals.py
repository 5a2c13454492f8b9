"""Deals with what fetch tasks bring back: an article, or the reason why not."""

from collections.abc import Collection, Sequence

from collection.models import EntryState
from collection.pipeline import delivery, lookalikes
from collection.pipeline.source_run import Fetched, Item, SourceRun
from collection.scrapers.values import ScrapedArticle
from collection.web.errors import FetchError, HostPausedError, MediaError
from processing.events import ArticleOutcome
from processing.ingest.storage import replace_text
from processing.models import FailedTask, Failure, Stage
from processing.text.cleaning import storable

MAX_TRIES = 5


def receive(
    results: Sequence[tuple[Item, ScrapedArticle | FetchError]], source_runs: Collection[SourceRun]
) -> list[Item]:
    """Returns the items that are finished with. Others are held, and come with a later call."""
    fetched = [(item, result) for item, result in results if isinstance(result, ScrapedArticle)]
    errors = [(item, result) for item, result in results if isinstance(result, FetchError)]
    articles, walls = lookalikes.sift(fetched, source_runs)
    errors += walls

    _accept(articles)
    _make_the_best_of(errors)
    finished = [item for item, _ in articles] + [item for item, _ in errors]
    delivery.remember(finished)
    return finished


def _accept(articles: Sequence[Fetched]) -> None:
    new = []
    for item, article in articles:
        _note_page(item, article)
        if item.entry.state == EntryState.REFETCH:
            replace_text(delivery.as_event(item, article))
            delivery.resolve_failures([item.entry.url_hash])
            item.entry.state, item.entry.job, item.entry.note = EntryState.STORED, None, ""
        else:
            new.append((item, article))
    _store_if_wanted(new)
    for item, article in new:
        lookalikes.keep_fallback(item, article)


def _store_if_wanted(articles: Sequence[Fetched]) -> None:
    """Only now can keywords judge a blog's posts, and they may have changed for the others."""
    wanted = []
    for item, article in articles:
        if reason := delivery.keywords_in(item, article).reason:
            delivery.mark_filtered(item, reason)
        else:
            wanted.append((item, article))
    delivery.store(wanted)


def _note_page(item: Item, article: ScrapedArticle) -> None:
    if page := article.page:
        item.source_run.selector_misses.update(
            key for key, found in page.matches.items() if not found
        )
        item.entry.page_length = len(page.text)
    else:
        item.entry.page_length = sum(map(len, article.extra.get("sections", {}).values())) or None


def _make_the_best_of(errors: Sequence[tuple[Item, FetchError]]) -> None:
    """A passing fault waits for a later run. After a permanent one, the listed text stands in."""
    fallbacks, pdfs_to_retry = [], []
    for item, error in errors:
        entry = item.entry
        will_retry = _record(item, error)
        is_new = entry.state == EntryState.WAITING
        if not will_retry:
            _give_up(item)
        if is_new and (article := item.job.fallback(str(error), for_good=not will_retry)):
            entry.page_length = 0
            fallbacks.append((item, article))
            pdfs_to_retry += [item] if will_retry else []
        if will_retry or entry.state == EntryState.FAILED:
            item.source_run.report.counts[ArticleOutcome.FAILED] += 1
    _store_if_wanted(fallbacks)
    for item in pdfs_to_retry:
        if item.entry.state in (EntryState.STORED, EntryState.DUPLICATE):
            delivery.leave_for_later(item, EntryState.REFETCH)


def _record(item: Item, error: FetchError) -> bool:
    """Returns whether a later run will try again."""
    source_run, entry = item.source_run, item.entry
    entry.note = storable(str(error))
    source_run.dealt_with.add(entry.url_hash)
    if isinstance(error, MediaError):
        return False
    url = source_run.scraper.fetch_url(item.job) or entry.url
    source_run.report.note_problem(url, str(error))
    if isinstance(error, HostPausedError):
        return True
    failure = Failure(Stage.FETCH, source_run.source.origin_id, url, str(error), entry.url_hash)
    task = FailedTask.objects.record(failure, max_attempts=1 if error.permanent else MAX_TRIES)
    return task.next_try_at is not None


def _give_up(item: Item) -> None:
    entry = item.entry
    item.source_run.pages_missed += 1
    entry.page_length = entry.page_length or 0
    if entry.state == EntryState.REFETCH:  # the article keeps the text that it has
        entry.state, entry.job = EntryState.STORED, None
    elif not item.job.fallback(entry.note, for_good=True):
        entry.state, entry.settings_hash = EntryState.FAILED, item.source_run.scraper.rules
