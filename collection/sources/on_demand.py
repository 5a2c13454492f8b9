"""What people ask of the workers: collect now, collect older posts, fetch again, retry."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from collection.models import EntryState, ListedEntry, Reason, ScraperSetting
from collection.models.entry import UNFINISHED
from collection.pipeline import retries, single
from collection.pipeline.identity import link_key
from collection.pipeline.paging_state import PagingState
from collection.scrapers.factory import scraper_class
from processing import analysis
from processing.db.batches import batches
from processing.delivery.webhooks import sending
from processing.ingest.announcements import announce
from processing.ingest.dedup import DedupService
from processing.models import Article, FailedTask, Stage, TextSource

_AT_ONCE = 200
_OPEN = (*UNFINISHED, EntryState.FAILED)
_NO_PAGE = (Reason.NO_LINK, Reason.SHARED_LINK, Reason.COMPLETE)


def collect_now(sources: QuerySet[ScraperSetting]) -> int:
    """Returns how many of the sources are enabled, and so will be collected."""
    # The request stands on the source, so it outlasts a lost task or a stopped worker.
    requested = sources.filter(enabled=True).update(requested_at=timezone.now())
    if requested:
        transaction.on_commit(lambda: async_task("collection.tasks.collect_due"))
    return requested


@transaction.atomic
def collect_older(sources: QuerySet[ScraperSetting]) -> int:
    """Has what a first collection left out collected too. Returns for how many sources."""
    wanting = ScraperSetting.objects.enabled().filter(pk__in=sources.values("pk"), has_older=True)
    wanting.update(wants_older=True)
    return collect_now(wanting)


@transaction.atomic
def dismiss_gap(sources: QuerySet[ScraperSetting]) -> None:
    """An editor has seen the gap, and accepts that it cannot be filled."""
    for source in ScraperSetting.objects.filter(pk__in=sources.values("pk")).exclude(gap=""):
        paging = PagingState.of(source.cursor).without_gaps()
        ScraperSetting.objects.filter(pk=source.pk).update(
            gap=paging.gap, cursor=paging.saved_in(source.cursor)
        )


def fetch_again(articles: QuerySet[Article]) -> int:
    """Has the articles' text replaced, keeping any Analysis. Returns how many can be fetched."""
    queued, sources = 0, set()
    for ids in batches(list(articles.values_list("pk", flat=True)), _AT_ONCE):
        by_hash = {article.url_hash: article for article in Article.objects.filter(pk__in=ids)}
        entries = ListedEntry.objects.filter(
            source__origin__in={article.origin_id for article in by_hash.values()},
            source__enabled=True,
            url_hash__in=by_hash,
        ).select_related("source")
        wanted = [entry for entry in entries if _can_fetch(entry, by_hash[entry.url_hash])]
        for entry in wanted:
            entry.state, entry.job = EntryState.REFETCH, _job(entry, by_hash[entry.url_hash])
        ListedEntry.objects.save_all(wanted)
        queued += len(wanted)
        sources |= {entry.source_id for entry in wanted}
    collect_now(ScraperSetting.objects.filter(pk__in=sources))
    return queued


def can_fetch_pdf(article: Article) -> bool:
    has_pdf = hasattr(article, "arxiv") and article.arxiv.pdf_available
    return not has_pdf and bool(single.pdf_job(article))


def pdf_is_requested(article: Article) -> bool:
    return _entries_of(article).filter(state=EntryState.REFETCH).exists()


@transaction.atomic
def fetch_pdf(article: Article) -> bool:
    """Has one paper's PDF fetched, whatever its source's settings. False if it lacks none."""
    if not can_fetch_pdf(article):
        return False
    if entry := _entries_of(article).order_by("pk").first():
        entry.state, entry.job = EntryState.REFETCH, single.pdf_job(article)
        entry.save(update_fields=["state", "job"])
        # Not `collect_now`, which would list the source again as well.
        ScraperSetting.objects.filter(pk=entry.source_id).update(unfinished=True)
        transaction.on_commit(lambda: async_task("collection.tasks.collect_due"))
    else:
        transaction.on_commit(
            lambda: async_task("collection.pipeline.single.attach_pdf", article.url_hash)
        )
    return True


@transaction.atomic
def retry(failures: QuerySet[FailedTask]) -> int:
    """Tries again in the way that suits each stage. Returns how many will be tried."""
    rows = list(failures)
    tried = 0
    for some in batches(rows, _AT_ONCE):
        by_stage = {stage: [row for row in some if row.stage == stage] for stage in Stage}
        origins = [row.origin_id for row in by_stage[Stage.DISCOVER]]
        tried += collect_now(ScraperSetting.objects.filter(origin__in=origins))
        tried += _retry_pages(by_stage[Stage.FETCH] + by_stage[Stage.STORE])
        if hashes := [row.url_hash for row in by_stage[Stage.RECEIVER]]:
            transaction.on_commit(partial(async_task, f"{__name__}.announce_again", hashes))
            tried += len(hashes)
        if analysis.is_on():
            tried += analysis.retry([row.url_hash for row in by_stage[Stage.ANALYSE]])
        tried += sending.retry(by_stage[Stage.WEBHOOK])
    return tried


@transaction.atomic
def retry_entries(entries: QuerySet[ListedEntry]) -> int:
    """Has entries that wait, or were given up, fetched now. Returns how many."""
    wanted = ListedEntry.objects.filter(
        pk__in=entries.values("pk"), source__enabled=True, state__in=_OPEN
    )
    count = wanted.count()
    collect_now(ScraperSetting.objects.filter(pk__in=wanted.values("source")))
    wanted.filter(state=EntryState.FAILED).update(
        state=EntryState.WAITING, failing_since=timezone.now()
    )
    return count


@transaction.atomic
def resolve(failures: QuerySet[FailedTask]) -> int:
    """Closes the failures, and stops trying their pages. Returns how many were closed.

    A source that is still being tried, and failing, would only open its failure again.
    """
    failing = ScraperSetting.objects.enabled().exclude(last_error="").values("origin")
    rows = list(failures.filter(resolved_at=None).exclude(stage=Stage.DISCOVER, origin__in=failing))
    for some in batches(rows, _AT_ONCE):
        entries = _entries_behind([row for row in some if row.stage in (Stage.FETCH, Stage.STORE)])
        retries.stop_trying(entries.filter(failing_since__isnull=False))
        FailedTask.objects.filter(pk__in=[row.pk for row in some]).resolve()
    return len(rows)


def announce_again(url_hashes: list[str]) -> None:
    announce(list(DedupService().find_all(url_hashes).values()))


def _retry_pages(failures: Sequence[FailedTask]) -> int:
    entries = _entries_behind(failures)
    still_open = set(entries.filter(state__in=_OPEN).values_list("url_hash", flat=True))
    tried = retry_entries(entries)
    stored = DedupService().find_all({row.url_hash for row in failures} - still_open).values()
    pages = [article.pk for article in stored if not fetch_pdf(article)]
    return tried + len(stored) - len(pages) + fetch_again(Article.objects.filter(pk__in=pages))


def _entries_behind(failures: Sequence[FailedTask]) -> QuerySet[ListedEntry]:
    behind = Q(pk__in=[])
    for origin in {row.origin_id for row in failures}:
        hashes = [row.url_hash for row in failures if row.origin_id == origin]
        behind |= Q(source__origin=origin, url_hash__in=hashes)
    return ListedEntry.objects.filter(behind)


def _entries_of(article: Article) -> QuerySet[ListedEntry]:
    working = Q(source__enabled=True, source__retry_at=None)
    return ListedEntry.objects.filter(
        working, link_key=link_key(article.url), url_hash=article.url_hash
    )


def _can_fetch(entry: ListedEntry, article: Article) -> bool:
    source = entry.source
    if source.origin_id != article.origin_id:
        return False
    if not scraper_class(source.source_type).reads_pages(source):
        return source.fetch_pdf and "pdf_url" in article.metadata
    has_no_page = entry.reason in _NO_PAGE or (entry.entry_key and entry.page_length is None)
    return not has_no_page


def _job(entry: ListedEntry, article: Article) -> dict[str, Any]:
    """The entry as it was listed, as far as the article still tells."""
    if entry.job:
        return dict(entry.job)
    is_as_listed = article.metadata.get("text_source") != TextSource.PAGE
    return {
        "title": article.title,
        "text": article.content if is_as_listed else "",
        "authors": article.authors,
        "published": article.published_at and article.published_at.isoformat(),
    } | {key: article.metadata[key] for key in ["pdf_url"] if key in article.metadata}
