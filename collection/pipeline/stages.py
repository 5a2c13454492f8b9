"""An entry's way from listed to stored: filter, is it new, fetch, judge, store.

`take_listings` goes as far as the backlog, from which `run` has the pages fetched.
`take_pages` does the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from collection.models import EntryState
from collection.pipeline import aliasing, delivery, refetching, retries
from collection.pipeline.bookmarks import save_bookmarks
from collection.pipeline.intake import identify_all
from collection.pipeline.lookalikes import Lookalikes, keep_fallback
from collection.pipeline.source_run import Failed, Fetched, Item, SourceRun
from collection.scrapers.values import Listing, ScrapedArticle
from collection.web.errors import FetchError
from processing.events import ArticleOutcome
from processing.ingest.dedup import DedupService


@dataclass(frozen=True, slots=True)
class Triage:
    filtered: list[tuple[Item, str]] = field(default_factory=list)  # each with the cause
    known: list[Item] = field(default_factory=list)
    complete: list[Item] = field(default_factory=list)  # new, with nothing to fetch
    to_fetch: list[Item] = field(default_factory=list)


def take_listings(listings: Sequence[tuple[SourceRun, Listing]]) -> None:
    items = identify_all(listings)
    triage = sort_out(items)
    for item, cause in triage.filtered:
        delivery.mark_filtered(item, cause)
    for item in triage.to_fetch:
        delivery.leave_for_later(item, EntryState.WAITING)
    delivery.send_on(triage.known)
    refetching.after_moves(triage.known)
    _store([(item, item.job.as_listed()) for item in triage.complete])
    has_news = {item.source_run for item in items if item.entry.pk is None}
    with transaction.atomic():  # the bookmark moves only together with the entries
        delivery.remember(items)
        save_bookmarks(listings, has_news)


def take_listing_failure(source_run: SourceRun, error: FetchError) -> None:
    """The first page fails the source. A later one is a gap, until a run can read it."""
    if not source_run.pager.page_url:
        source_run.error = error
        return
    source_run.report.counts[ArticleOutcome.FAILED] += source_run.pager.note_failure(error)
    unchanged = Listing((), source_run.source.cursor, warning=None)
    save_bookmarks([(source_run, unchanged)])


def sort_out(items: Sequence[Item]) -> Triage:
    """Decides what each listed entry needs, and writes nothing."""
    known = DedupService().known([item.entry.article_hash for item in items]) if items else set()
    known |= aliasing.recognise_listed([i for i in items if i.entry.article_hash not in known])

    triage = Triage()
    for item in items:
        scraper, entry = item.source_run.scraper, item.entry
        is_known = entry.article_hash in known
        was_judged = entry.settings_hash == scraper.settings_hash and not item.has_moved
        if not scraper.judges_by_text and (
            cause := _filter(item, item.job.title, item.job.keyword_text)
        ):
            triage.filtered.append((item, cause))
        elif is_known:
            triage.known.append(item)
        elif scraper.judges_by_text and was_judged and entry.state == EntryState.FILTERED:
            triage.filtered.append((item, entry.note))
        elif was_judged and entry.state == EntryState.FAILED:
            continue  # given up, until an editor asks or the settings change
        elif scraper.fetch_url(item.job):
            triage.to_fetch.append(item)
        else:
            triage.complete.append(item)
    return triage


def take_pages(
    fetched: Sequence[Fetched], failed: Sequence[Failed], lookalikes: Lookalikes
) -> list[Item]:
    """Returns the items that are finished with. Others are held, and come with a later call."""
    articles, blocked = lookalikes.sift(fetched)
    articles, worse = refetching.unless_worse(articles)
    failed = [*failed, *blocked, *worse]

    new = []
    for item, article in articles:
        _note_page(item, article)
        if item.entry.state == EntryState.REFETCH:
            refetching.replace(item, article)
        elif cause := _filter(item, *item.job.texts_to_match(article)):
            delivery.mark_filtered(item, cause)
        else:
            new.append((item, article))
    for wave in aliasing.in_waves(new):
        aliasing.recognise_fetched([(item.entry, item.job, article) for item, article in wave])
        _store(wave)
    for item, article in new:
        keep_fallback(item, article)

    fallbacks = []
    for item, error in failed:
        if not (fallback := retries.note_failure(item, error)):
            continue
        if not (cause := _filter(item, *item.job.texts_to_match(fallback))):
            fallbacks.append((item, fallback))
        elif not item.entry.failing_since:  # or its page may yet have the keywords
            delivery.mark_filtered(item, cause)
    _store(fallbacks)

    finished = [item for item, _ in articles] + [item for item, _ in failed]
    delivery.remember(finished)
    return finished


def _filter(item: Item, title: str, text: str) -> str:
    """Why the keywords drop the article, or "" if they keep it."""
    match = item.source_run.keywords.match(title, text)
    item.matched = match.matched
    return match.reason


def _store(articles: Sequence[Fetched]) -> None:
    delivery.store(articles)
    collected = [(i.entry, i.job, a) for i, a in articles if i.entry.state in delivery.COLLECTED]
    aliasing.note_aliases(collected)


def _note_page(item: Item, article: ScrapedArticle) -> None:
    entry, source_run = item.entry, item.source_run
    entry.failing_since, entry.reason, entry.note = None, "", ""
    if page := article.page:
        misses = (key for key, found in page.matches.items() if not found)
        source_run.pages.selector_misses.update(misses)
        entry.page_length, entry.selectors_hash = len(page.text), source_run.scraper.selectors_hash
    else:
        entry.page_length = sum(map(len, article.extra.get("sections", {}).values())) or None
