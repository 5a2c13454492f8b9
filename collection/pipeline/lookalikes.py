"""Catches blocked pages that no single page gives away: several entries, and the very same text.

A page whose text does not clearly belong to its entry is held back until a few more of the
source's pages are in. An article that is already stored gives up such a text only when there is
no doubt, since the text may well be its own.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

from collection.models import Condition, EntryState, ListedEntry, Reason
from collection.pipeline import delivery
from collection.pipeline.source_run import Failed, Fetched, Item, SourceRun
from collection.scrapers.values import ScrapedArticle
from collection.web.errors import FetchError
from processing.models import Alias
from processing.text.cleaning import storable
from processing.text.digests import digest

HELD_FOR_PAGES = 2
SURELY_BLOCKED = 3  # entries with one text
LONGEST_NOTICE = 1000  # two entries are enough for a text this short, if they are listed together
CAUSE = "Other pages of this source gave the very same text, so it is not the article."


class Lookalikes:
    def __init__(self, fetching: Mapping[SourceRun, int]) -> None:
        self._fetching = fetching  # how many of each source's pages are still to come
        # Each with the number of the source's pages that must be read before it goes on.
        self._held: dict[SourceRun, deque[tuple[int, Fetched]]] = defaultdict(deque)

    def sift(self, fetched: Sequence[Fetched]) -> tuple[list[Fetched], list[Failed]]:
        """The articles that can be trusted now, and those that turn out to be blocked pages."""
        trusted = []
        for item, article in fetched:
            pages = item.source_run.pages
            if article.page:
                pages.read += 1
                item.entry.page_digest = digest(article.page.text)
            if _is_doubtful(article):
                self._held[item.source_run].append((pages.read + HELD_FOR_PAGES, (item, article)))
            else:
                trusted.append((item, article))
        unsaved = [item.entry for item, _ in trusted]
        unsaved += [item.entry for held in self._held.values() for _, (item, _) in held]
        due = [one for source_run in list(self._held) for one in self._release(source_run)]
        believed, blocked = _judge(due, unsaved) if due else ([], [])
        return trusted + believed, blocked

    def drop(self, source_run: SourceRun) -> list[Item]:
        return [item for _, (item, _) in self._held.pop(source_run, ())]

    def _release(self, source_run: SourceRun) -> list[Fetched]:
        held, due = self._held[source_run], []
        read = source_run.pages.read if self._fetching.get(source_run) else float("inf")
        while held and held[0][0] <= read:
            due.append(held.popleft()[1])
        if not held:
            del self._held[source_run]
        return due


def keep_fallback(item: Item, article: ScrapedArticle) -> None:
    """Keeps the listed text of a doubtful article, in case its twins turn up."""
    if _is_doubtful(article) and item.entry.state == EntryState.STORED:
        item.entry.job = storable(item.job.metadata)


def _is_doubtful(article: ScrapedArticle) -> bool:
    return article.page is not None and not article.page.matches_entry


def _judge(
    due: Sequence[Fetched], unsaved: Sequence[ListedEntry]
) -> tuple[list[Fetched], list[Failed]]:
    saved = ListedEntry.objects.filter(page_digest__in={item.entry.page_digest for item, _ in due})
    with_text: dict[tuple[int, int | None], dict[int, ListedEntry]] = defaultdict(dict)
    for entry in (*saved, *unsaved):
        with_text[entry.source_id, entry.page_digest][entry.pk] = entry

    believed, blocked = [], []
    for item, article in due:
        twins = with_text[item.entry.source_id, item.entry.page_digest].values()
        distinct = {twin.title_digest or twin.url_hash: twin for twin in twins}.values()
        # Of two, the one that is no longer listed may be this very entry, renamed.
        listed_together = len({twin.seen_at for twin in distinct}) == 1
        is_sure = len(distinct) >= SURELY_BLOCKED
        if not is_sure and (len(distinct) == 1 or not listed_together):
            believed.append((item, article))
            continue
        error = FetchError(CAUSE, Condition.BLOCKED, permanent=True, reason=Reason.SAME_TEXT)
        blocked.append((item, error))
        Alias.objects.mark_shared(article.other_urls)
        if is_sure or len(article.content) <= LONGEST_NOTICE:
            for twin in twins:
                _restore_fallback(item.source_run, twin)
    return believed, blocked


def _restore_fallback(source_run: SourceRun, entry: ListedEntry) -> None:
    if entry.state == EntryState.STORED and entry.job is not None:
        item = Item.of(source_run, entry)
        delivery.replace(item, item.job.as_listed(CAUSE))
        entry.job, entry.page_length, entry.reason, entry.note = None, 0, Reason.SAME_TEXT, CAUSE
        delivery.remember([item])
