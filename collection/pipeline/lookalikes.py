"""Catches walls that no single page gives away: several entries, and the very same text.

A page whose text does not clearly belong to its entry is held back until a few more of the
source's pages are in. If a twin turns up only later, the stored article is put right.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from collection.models import Condition, EntryState, ListedEntry
from collection.pipeline import delivery
from collection.pipeline.source_run import Fetched, Item, SourceRun
from collection.scrapers.values import ScrapedArticle
from collection.web.errors import FetchError
from processing.ingest.storage import replace_text
from processing.text.cleaning import storable
from processing.text.digests import digest

HELD_FOR_PAGES = 2
CAUSE = "Other pages of this source gave the very same text, so it is not the article."


def sift(
    fetched: Sequence[Fetched], source_runs: Collection[SourceRun]
) -> tuple[list[Fetched], list[tuple[Item, FetchError]]]:
    """The articles that can be trusted now, and those that turn out to be walls."""
    trusted = []
    for item, article in fetched:
        if article.page:
            item.source_run.pages_read += 1
            item.entry.page_digest = digest(article.page.text)
        if _is_doubtful(article):
            item.source_run.held.append(
                (item.source_run.pages_read + HELD_FOR_PAGES, (item, article))
            )
        else:
            trusted.append((item, article))

    unsaved = [item for item, _ in trusted]
    unsaved += [item for source_run in source_runs for _, (item, _) in source_run.held]
    due = [held for source_run in source_runs if source_run.held for held in _release(source_run)]
    saved = _saved_with_the_same_text([item for item, _ in due])
    titles = defaultdict(set)
    for entry in saved + [item.entry for item in unsaved]:
        titles[entry.source_id, entry.page_digest].add(entry.title_digest or entry.url_hash)

    walls, mended = [], set()
    for item, article in due:
        text = (item.entry.source_id, item.entry.page_digest)
        if len(titles[text]) == 1:
            trusted.append((item, article))
            continue
        walls.append((item, FetchError(CAUSE, Condition.BLOCKED, permanent=True)))
        if text not in mended:
            mended.add(text)
            _put_right(item.source_run, [e for e in saved if (e.source_id, e.page_digest) == text])
    return trusted, walls


def keep_fallback(item: Item, article: ScrapedArticle) -> None:
    """Keeps the listed text of a doubtful article, in case a twin turns up."""
    if _is_doubtful(article) and item.entry.state == EntryState.STORED:
        item.entry.job = storable(item.job.metadata)


def _is_doubtful(article: ScrapedArticle) -> bool:
    return article.page is not None and not article.page.matches_entry


def _release(source_run: SourceRun) -> list[Fetched]:
    now = source_run.pages_read if source_run.fetching else float("inf")
    due = [fetched for until, fetched in source_run.held if until <= now]
    del source_run.held[: len(due)]
    return due


def _saved_with_the_same_text(items: Sequence[Item]) -> list[ListedEntry]:
    digests = {item.entry.page_digest for item in items}
    return list(ListedEntry.objects.filter(page_digest__in=digests)) if digests else []


def _put_right(source_run: SourceRun, twins: Sequence[ListedEntry]) -> None:
    for entry in twins:
        if entry.state == EntryState.STORED and entry.job is not None:
            item = Item.of(source_run, entry)
            replace_text(delivery.as_event(item, item.job.as_listed(CAUSE)))
            entry.job, entry.page_length, entry.note = None, 0, CAUSE
            delivery.remember([item])
