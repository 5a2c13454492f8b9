"""What follows when a page cannot be had: another try, the listed text, or both."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.pipeline import delivery
from collection.pipeline.source_run import Item
from collection.scrapers.base import settings_hash
from collection.scrapers.private_links import public_link
from collection.scrapers.values import ScrapedArticle, ScrapeJob
from collection.web.errors import FetchError, HostPausedError, MediaError
from processing.events import ArticleOutcome
from processing.ingest.handlers import send_scraped
from processing.models import FailedTask, Failure, Stage
from processing.text.cleaning import storable

FALL_BACK_AFTER = timedelta(hours=1)  # reviewers wait no longer than this for a page
GIVE_UP_AFTER = timedelta(days=7)
FEWEST_TRIES = 5  # so that a week in which nothing ran does not count as a week of trying


def note_failure(item: Item, error: FetchError) -> ScrapedArticle | None:
    """Returns what to store in the page's place, if anything.

    Afterwards the entry has `failing_since` if it is still missed.
    """
    entry, source_run = item.entry, item.source_run
    entry.reason, entry.note = error.reason, storable(str(error))
    entry.failing_since = entry.failing_since or timezone.now()
    source_run.pages.failed += 1
    will_retry = _record(item, error)
    has_waited = timezone.now() - entry.failing_since >= FALL_BACK_AFTER
    fallback = item.job.fallback(entry.note, for_good=has_waited or not will_retry)
    is_new = entry.state == EntryState.WAITING
    if not will_retry:
        source_run.report.pages_missed += not isinstance(error, MediaError)
        _give_up(entry, source_run.scraper.settings_hash, has_fallback=bool(fallback))
        if entry.state != EntryState.FAILED or item.job.is_citation:
            entry.failing_since = None
    if entry.failing_since and not (is_new and fallback and has_waited):  # that counts as new
        source_run.report.counts[ArticleOutcome.FAILED] += 1
    if is_new and fallback:
        entry.page_length = 0
        return fallback
    return None


def stop_trying(entries: QuerySet[ListedEntry]) -> None:
    """At an editor's word. What waited is stored with its listed text, if it has any."""
    sources = set()
    for entry in entries.select_related("source__topic"):
        source, fallback = entry.source, None
        if entry.state == EntryState.WAITING:
            job = ScrapeJob(
                entry.url,
                source.source,
                source.source_type,
                source.topic_id,
                metadata=entry.job or {},
            )
            fallback = job.fallback(entry.note, for_good=True)
        if fallback:
            [outcome] = send_scraped(
                [delivery.as_event(fallback, entry.article_hash, source.origin_id)]
            )
            if outcome != ArticleOutcome.FAILED:
                entry.state = EntryState.REFETCH
        _give_up(entry, settings_hash(source), has_fallback=False)
        entry.failing_since = None
        entry.save()
        sources.add(source)
    for source in sources:
        ScraperSetting.objects.filter(pk=source.pk).update(stuck=source.entries.stuck().count())


def _give_up(entry: ListedEntry, judged_by: int, *, has_fallback: bool) -> None:
    entry.page_length = entry.page_length or 0
    if entry.state == EntryState.REFETCH:  # the article keeps the text that it has
        entry.state, entry.job = EntryState.STORED, None
    elif not has_fallback:
        entry.state, entry.settings_hash = EntryState.FAILED, judged_by


def _record(item: Item, error: FetchError) -> bool:
    """Returns whether a later run will try again."""
    source_run, entry = item.source_run, item.entry
    if isinstance(error, MediaError):
        return False
    source = source_run.source
    url = public_link(source_run.scraper.fetch_url(item.job) or entry.url, source.url)
    source_run.report.note_problem(url, str(error))
    if isinstance(error, HostPausedError):
        return True
    is_old = timezone.now() - (entry.failing_since or timezone.now()) >= GIVE_UP_AFTER
    max_attempts = FEWEST_TRIES if is_old and not source_run.by_hand else None
    task = FailedTask.objects.record(
        Failure(Stage.FETCH, source.origin_id, url, str(error), entry.article_hash),
        max_attempts=1 if error.permanent else max_attempts,
        by_hand=source_run.by_hand,
    )
    return task.next_try_at is not None
