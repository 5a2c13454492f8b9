"""What editors ask of the workers: collect now, collect older posts, fetch again."""

from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from collection.models import EntryState, ListedEntry, Reason, ScraperSetting
from collection.pipeline.paging_state import PagingState
from collection.scrapers.factory import scraper_class
from processing.ingest.announcements import announce
from processing.ingest.dedup import DedupService
from processing.models import Article, TextSource

_AT_ONCE = 200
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
    for ids in batched(list(articles.values_list("pk", flat=True)), _AT_ONCE):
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


def announce_again(url_hashes: list[str]) -> None:
    announce(list(DedupService().find_all(url_hashes).values()))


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
