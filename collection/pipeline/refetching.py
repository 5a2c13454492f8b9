"""Gives a stored article a better text, and never a worse one."""

from collections.abc import Sequence

from collection.models import EntryState, Reason
from collection.pipeline import aliasing, delivery
from collection.pipeline.source_run import Failed, Fetched, Item
from collection.scrapers.values import ScrapedArticle
from collection.web.errors import FetchError
from processing.ingest.dedup import DedupService
from processing.ingest.storage import attach_sections
from processing.models import Alias, Article, TextSource

LEAST_SHARE_KEPT = 0.8  # a page that has lost more than the rest has become a teaser


def unless_worse(fetched: Sequence[Fetched]) -> tuple[list[Fetched], list[Failed]]:
    """Parts the pages that would replace a good text with less of it from all others."""
    hashes = [
        item.entry.article_hash for item, _ in fetched if item.entry.state == EntryState.REFETCH
    ]
    stored = DedupService().find_all(hashes) if hashes else {}
    good, worse = [], []
    for item, article in fetched:
        old = stored.get(item.entry.article_hash)
        if old and article.page and _is_worse(item, article, old):
            cause = (
                f"The page now gives {len(article.page.text):,} characters, "
                f"so the {len(old.content):,} that are stored were kept."
            )
            worse.append((item, FetchError(cause, permanent=True, reason=Reason.TEASER)))
        else:
            good.append((item, article))
    return good, worse


def replace(item: Item, article: ScrapedArticle) -> None:
    if article.page:
        delivery.replace(item, article)
    elif "sections" in article.extra:
        attach_sections(delivery.event_of(item, article))
    delivery.resolve_failures([item.entry.article_hash])
    aliasing.note_aliases([(item.entry, item.job, article)])
    item.entry.state, item.entry.job = EntryState.STORED, None


def after_moves(known: Sequence[Item]) -> None:
    """A corrected link is an alias, and may lead to the page that the first one did not."""
    if moved := [item for item in known if item.has_moved]:
        Alias.objects.add({item.job.link: item.entry.article_hash for item in moved})
    for item in moved:
        if item.entry.reason == Reason.STATUS and item.source_run.scraper.fetch_url(item.job):
            delivery.leave_for_later(item, EntryState.REFETCH)


def _is_worse(item: Item, article: ScrapedArticle, old: Article) -> bool:
    selectors_changed = item.entry.selectors_hash != item.source_run.scraper.selectors_hash
    if selectors_changed or (article.page and article.page.matches.get("content")):
        return False  # an editor's own choice
    is_a_page_at_last = (
        old.metadata.get("text_source") == TextSource.FEED
        and article.extra["text_source"] == TextSource.PAGE
    )
    return not is_a_page_at_last and len(article.content) < LEAST_SHARE_KEPT * len(old.content)
