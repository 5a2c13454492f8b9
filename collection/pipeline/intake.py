"""Gives each listed entry its row: the one that it has, or a new one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from collection.models import ListedEntry
from collection.pipeline.identity import Listed, identify, link_key
from collection.pipeline.relinking import path_of, under_first_links
from collection.pipeline.source_run import Item, SourceRun
from collection.scrapers.values import Listing, ScrapeJob

_Memory = dict[int, list[ListedEntry]]  # by link key


def identify_all(listings: Sequence[tuple[SourceRun, Listing]]) -> list[Item]:
    """The entries that this run has not met yet. Each source's pager learns of its page."""
    memory: _Memory = defaultdict(list)
    _recall(memory, (job for _, listing in listings for job in listing.jobs))
    items = []
    for source_run, listing in listings:
        source, jobs = source_run.source, list(listing.jobs)
        if jobs and source.listed_at:
            keys = (link_key(job.url) for job in jobs)
            own = {key for key in keys if any(e.source_id == source.pk for e in memory[key])}
            jobs = under_first_links(source, jobs, own)
            _recall(memory, (job for job in jobs if job.link))
        identified = list(identify(source_run.scraper, jobs, memory))
        source_run.pager.note_page(listing, [listed.entry for listed in identified])

        is_newest = source_run.pager.reads_the_newest and not listing.is_older
        met = []
        for listed in identified:
            entry = listed.entry
            if entry.url_hash not in source_run.seen:  # listing pages overlap
                source_run.seen.add(entry.url_hash)
                entry.seen_at = source_run.started_at
                if entry.pk is None and is_newest:
                    entry.priority = int(source_run.started_at.timestamp() * 1000)
                met.append(Item(source_run, listed.job, entry, _has_moved(listed)))
        if all(item.job.metadata.get("published") for item in met):
            met.sort(key=lambda item: item.job.published_at or source_run.started_at, reverse=True)
        items += met
    return items


def _has_moved(listed: Listed) -> bool:
    """Only the first move counts, or a link that is always new would always be fetched."""
    url, link = listed.entry.url, listed.job.link
    return bool(link) and listed.former_link == url and path_of(link) != path_of(url)


def _recall(memory: _Memory, jobs: Iterable[ScrapeJob]) -> None:
    keys = {link_key(job.url) for job in jobs} - memory.keys()
    memory.update({key: [] for key in keys})
    if keys:
        for entry in ListedEntry.objects.filter(link_key__among=keys).order_by("id"):
            memory[entry.link_key].append(entry)
