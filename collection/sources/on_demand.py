"""What editors ask of the workers: collect now, fetch again, retry."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from collection.models import EntryState, ListedEntry, ScraperSetting
from processing import analysis
from processing.db.batches import batches
from processing.ingest.announcements import announce
from processing.ingest.dedup import DedupService
from processing.models import Article, FailedTask, SourceType, Stage, TextSource

_AT_ONCE = 200


def collect_now(sources: QuerySet[ScraperSetting]) -> int:
    """Returns how many of the sources are enabled, and so will be collected."""
    # The request stands on the source, so it outlasts a lost task or a stopped worker.
    requested = sources.filter(enabled=True).update(requested_at=timezone.now())
    if requested:
        transaction.on_commit(lambda: async_task("collection.tasks.collect_due"))
    return requested


def fetch_again(articles: QuerySet[Article]) -> int:
    """Has the articles' text replaced, keeping any Analysis. Returns how many can be fetched."""
    queued = 0
    sources = set()
    for ids in batches(list(articles.values_list("pk", flat=True)), _AT_ONCE):
        by_hash = {article.url_hash: article for article in Article.objects.filter(pk__in=ids)}
        entries = ListedEntry.objects.filter(
            source__origin__in={article.origin_id for article in by_hash.values()},
            source__enabled=True,
            url_hash__in=by_hash,
        ).select_related("source")
        wanted = [entry for entry in entries if _has_page(entry, by_hash[entry.url_hash])]
        for entry in wanted:
            entry.state, entry.job = EntryState.REFETCH, _job(entry, by_hash[entry.url_hash])
        ListedEntry.objects.save_all(wanted)
        queued += len(wanted)
        sources |= {entry.source_id for entry in wanted}
    collect_now(ScraperSetting.objects.filter(pk__in=sources))
    return queued


def retry(failures: QuerySet[FailedTask]) -> None:
    """Tries again in the way that suits each stage. A success resolves the failure."""
    rows = list(failures.values_list("stage", "url_hash", "origin"))

    def hashes(*stages: Stage) -> Iterable[list[str]]:
        return batches((url_hash for stage, url_hash, _ in rows if stage in stages), _AT_ONCE)

    collected = (Stage.DISCOVER, Stage.FETCH, Stage.STORE)
    origins = {origin for stage, _, origin in rows if stage in collected}
    for some in hashes(Stage.FETCH):
        fetch_again(Article.objects.filter(url_hash__in=some))
        given_up = ListedEntry.objects.filter(source__origin__in=origins, state=EntryState.FAILED)
        given_up.filter(url_hash__in=some).update(state=EntryState.WAITING)
    collect_now(ScraperSetting.objects.filter(origin__in=origins))
    for some in hashes(Stage.RECEIVER):
        async_task(f"{__name__}.announce_again", some)
    for some in hashes(Stage.ANALYSE):
        analysis.retry(some)


def announce_again(url_hashes: list[str]) -> None:
    announce(list(DedupService().find_all(url_hashes).values()))


def _has_page(entry: ListedEntry, article: Article) -> bool:
    source = entry.source
    if source.origin_id != article.origin_id:
        return False
    if source.source_type == SourceType.ARXIV:
        return source.fetch_pdf and "pdf_url" in article.metadata
    has_own_page = not entry.entry_key or entry.page_length is not None
    return has_own_page and (source.fetch_full_text or source.source_type == SourceType.BLOG)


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
