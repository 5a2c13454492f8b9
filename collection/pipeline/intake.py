"""Takes in listings: keywords, then "is it known?", then store now or leave in the backlog."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.models.source import LONGEST_URL
from collection.pipeline import delivery
from collection.pipeline.identity import identify, link_key
from collection.pipeline.source_run import Item, SourceRun
from collection.scrapers.base import rules_of
from collection.scrapers.values import Listing
from processing.db.batches import batches
from processing.ingest.dedup import DedupService
from processing.models import SourceType
from processing.text.cleaning import one_line, storable

logger = logging.getLogger(__name__)

_LOOKUP_SIZE = 2000


@dataclass(frozen=True, slots=True)
class Triage:
    filtered: list[tuple[Item, str]] = field(default_factory=list)  # each with the reason
    known: list[Item] = field(default_factory=list)
    complete: list[Item] = field(default_factory=list)  # new, with nothing to fetch
    to_fetch: list[Item] = field(default_factory=list)


def take_in(listings: Sequence[tuple[SourceRun, Listing]]) -> None:
    if not listings:
        return
    triage = sort_out(listings)
    for item, reason in triage.filtered:
        delivery.mark_filtered(item, reason)
    for item in triage.to_fetch:
        delivery.put_in_backlog(item, EntryState.WAITING)
    delivery.send_on(triage.known)
    delivery.store([(item, item.job.as_listed()) for item in triage.complete])

    items = [item for item, _ in triage.filtered] + triage.known + triage.complete + triage.to_fetch
    with transaction.atomic():  # the bookmark moves only together with the entries
        delivery.remember(items)
        for source_run, listing in listings:
            _note_listing(source_run, listing)


def sort_out(listings: Sequence[tuple[SourceRun, Listing]]) -> Triage:
    """Decides what each listed entry needs, and writes nothing."""
    items = _identify_all(listings)
    known: set[str] = set()
    for some in batches(items, _LOOKUP_SIZE):
        known |= DedupService().known([item.entry.url_hash for item in some])

    triage = Triage()
    for item in items:
        source_run, entry = item.source_run, item.entry
        is_known = entry.url_hash in known
        if reason := _reason_to_drop(item, is_known=is_known):
            triage.filtered.append((item, reason))
        elif is_known:
            triage.known.append(item)
        elif entry.state == EntryState.FAILED and entry.settings_hash == source_run.scraper.rules:
            continue
        elif source_run.scraper.fetch_url(item.job):
            triage.to_fetch.append(item)
        else:
            triage.complete.append(item)
    return triage


def _identify_all(listings: Sequence[tuple[SourceRun, Listing]]) -> list[Item]:
    keys = list({link_key(job.url) for _, listing in listings for job in listing.jobs})
    memory: dict[int, list[ListedEntry]] = defaultdict(list)
    for some in batches(keys, _LOOKUP_SIZE):
        for entry in ListedEntry.objects.filter(link_key__in=some).order_by("id"):
            memory[entry.link_key].append(entry)

    items = []
    for source_run, listing in listings:
        for listed in identify(source_run.source, listing.jobs, memory):
            if listed.entry.url_hash not in source_run.seen:  # listing pages overlap
                source_run.seen.add(listed.entry.url_hash)
                source_run.has_new_entries |= listed.entry.pk is None
                source_run.dates += filter(None, [listed.job.published_at])
                items.append(Item(source_run, listed.job, listed.entry))
    return items


def _reason_to_drop(item: Item, *, is_known: bool) -> str:
    source_run, entry = item.source_run, item.entry
    if item.job.source_type != SourceType.BLOG:
        return source_run.keywords.match(item.job.title, item.job.summary).reason
    # A post is judged on its text, and not fetched again until the rules change.
    was_dropped = (
        entry.state == EntryState.FILTERED and entry.settings_hash == source_run.scraper.rules
    )
    return entry.note if was_dropped and not is_known else ""


def _note_listing(source_run: SourceRun, listing: Listing) -> None:
    source, rules = source_run.source, source_run.scraper.rules
    if listing.warning is not None:
        source_run.changes["listing_warning"] = storable(listing.warning)
    if listing.moved_to and _adopt(source_run, listing.moved_to):
        rules = rules_of(source)
    if (cursor := listing.cursor | {"rules": rules}) != source.cursor:
        source.cursor = cursor
        ScraperSetting.objects.filter(pk=source.pk).update(cursor=storable(cursor))


def _adopt(source_run: SourceRun, url: str) -> bool:
    """Follows a permanent redirect for good, unless an editor has changed the address meanwhile."""
    source = source_run.source
    is_usable = url != source.url and len(url) <= LONGEST_URL and url.isprintable()
    unedited = ScraperSetting.objects.filter(pk=source.pk, url=source.url)
    if not is_usable or not unedited.update(url=url):
        return False
    move = f"The feed moved for good from {source.url} to {url}."
    logger.warning("%s: %s", one_line(source.source), move)
    source_run.changes["listing_warning"] = move
    source.url = url
    return True
