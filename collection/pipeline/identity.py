"""Decides which listed entries are the same article, and which only share its link.

Most links have one entry for good, whose title, guid, scheme or `www.` may change. Release notes,
podcasts and microblogs list many entries under one link: those get an `entry_key`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import chain, count

from django.utils import timezone

from collection.models import ListedEntry, Reason
from collection.scrapers.base import Scraper
from collection.scrapers.routes import route
from collection.scrapers.values import ScrapeJob
from processing.db.instances import instance
from processing.models.url_hash import UrlHash
from processing.text.digests import digest
from processing.text.links import arxiv_id, page_address

# Fragments that say how a reader came, or where to scroll, and not which entry is meant.
_IDLE_FRAGMENT = re.compile(
    r"(?:atom|rss|feed|more|comments?|respond|top)\b.*|[^/!].*=.*", re.IGNORECASE
)
_REVISED_GUID = re.compile(r"(.+)#\d+")


@dataclass(frozen=True, slots=True)
class Listed:
    job: ScrapeJob
    entry: ListedEntry
    former_link: str = ""  # what the entry was requested by until now, if it is known


@lru_cache(maxsize=8192)  # several steps ask for each listed link's
def link_key(url: str) -> int:
    return digest(page_address(url).lower())


def identify(
    scraper: Scraper, jobs: Iterable[ScrapeJob], memory: dict[int, list[ListedEntry]]
) -> Iterator[Listed]:
    """Each distinct entry with its row, found in `memory` by `link_key` or else added to it."""
    groups, now = defaultdict(list), timezone.now()
    for job in jobs:
        listed = Listed(job, _describe(scraper, job, now))
        groups[listed.entry.link_key].append(listed)
    for key, group in groups.items():
        earlier = memory.setdefault(key, [])
        if len(group) == 1 and not earlier and not (entry := group[0].entry).shares_link:
            entry.url_hash = UrlHash.from_url(entry.url).value  # by far the commonest case
            earlier.append(entry)
            yield group[0]
            continue
        settled = list(_settle(scraper, _without_repeats(scraper, group), earlier))
        remembered = set(map(id, earlier))
        earlier += [listed.entry for listed in settled if id(listed.entry) not in remembered]
        yield from settled


def _describe(scraper: Scraper, job: ScrapeJob, now: datetime) -> ListedEntry:
    guid = job.metadata.get("guid", "") if scraper.has_guids else _view(job.url)
    values = {
        "source_id": scraper.setting.pk,
        "listed_at": now,
        "seen_at": now,
        "url": job.url,
        "link": job.link,
        "link_key": link_key(job.url),
        "guid_digest": digest(guid),
        "title_digest": digest(job.title),
        "text_digest": digest(job.text),
        "date_digest": digest(job.metadata.get("published", "")),
        "shares_link": job.no_page == Reason.NO_LINK,
    }
    return instance(ListedEntry, values)


def _without_repeats(scraper: Scraper, group: list[Listed]) -> list[Listed]:
    if len(group) == 1 or arxiv_id(group[0].job.url):
        return group[:1]
    distinct: list[Listed] = []
    seen: set[Hashable] = set()
    for listed in group:
        keys = [_view(listed.job.url)] * (not scraper.has_guids) + list(_repeat_keys(listed))
        if seen.isdisjoint(keys):
            distinct.append(listed)
        seen.update(keys)
    return distinct


def _repeat_keys(listed: Listed) -> Iterator[Hashable]:
    """Two entries of one listing that share any of these are one entry, listed twice."""
    job, entry = listed.job, listed.entry
    date = job.metadata.get("published")
    yield "words", entry.title_digest, entry.text_digest or date or route(job.url)
    if entry.guid_digest:
        yield "guid", entry.guid_digest, entry.title_digest, job.url, date
    revised = _REVISED_GUID.fullmatch(job.metadata.get("guid", ""))
    if revised and "/" in page_address(job.url):  # under a home page, the numbers count episodes
        yield "revision", revised[1], job.url, entry.text_digest


def _settle(scraper: Scraper, group: list[Listed], earlier: list[ListedEntry]) -> Iterator[Listed]:
    """Settles the distinct entries that one listing has under one link."""
    entries = [listed.entry for listed in group]
    own = [entry for entry in earlier if entry.source_id == entries[0].source_id]
    shared = len(group) > 1 or any(entry.shares_link for entry in entries + own)
    known = _pair_up(entries, own, _may_be_an_edit) if shared else _edited(entries[0], own)
    twins = _twins(entries, earlier, is_ordinary=not (shared or own))

    taken = {entry.url_hash for entry in earlier}
    titles = Counter(entry.title_digest for entry in entries)
    still_listed = {old.url_hash for old in known.values()}
    gone = [old for old in own if old.url_hash not in still_listed]
    strangers = [] if shared or own or twins else earlier
    # A browser shows each view of an application by itself. Without one they are all one page.
    page_of = _view if scraper.setting.use_browser else page_address
    pages = Counter(page_of(entry.url) for entry in entries + gone + strangers)

    for position, listed in enumerate(group):
        entry = listed.entry
        job = listed.job
        former_link = ""
        if pages[page_of(entry.url)] > 1:
            job = job.without_page(Reason.SHARED_LINK)
        if old := known.get(position):
            former_link = old.link or old.url
            entry = _updated(old, entry)
        elif twin := twins.get(position):  # another source lists the very same entry
            entry.url, entry.entry_key, entry.url_hash = twin.url, twin.entry_key, twin.url_hash
        elif shared or own or UrlHash.from_url(entry.url).value in taken:
            _give_key(entry, taken, title_is_unique=titles[entry.title_digest] == 1)
        else:
            entry.url_hash = UrlHash.from_url(entry.url).value
        taken.add(entry.url_hash)
        entry.shares_link = shared
        if (job.url, job.entry_key) != (entry.url, entry.entry_key):
            job = replace(job, url=entry.url, entry_key=entry.entry_key)
        yield Listed(job, entry, former_link)


def _edited(entry: ListedEntry, own: list[ListedEntry]) -> dict[int, ListedEntry]:
    """The earlier entry that a link's only entry is, in the form that `_pair_up` gives."""
    candidates = [old for old in own if not _has_replaced(entry, old)]
    if len(candidates) > 1 and (pair := _pair_up([entry], candidates, _may_be_an_edit)):
        return pair
    return {0: candidates[-1]} if candidates else {}


def _twins(
    listed: list[ListedEntry], earlier: list[ListedEntry], *, is_ordinary: bool
) -> dict[int, ListedEntry]:
    """The entries of other sources that are the very same as listed ones."""
    own = {entry.url_hash for entry in earlier if entry.source_id == listed[0].source_id}
    others = list(
        {entry.url_hash: entry for entry in earlier if entry.url_hash not in own}.values()
    )
    twins = _pair_up(listed, others, _may_be_a_twin)
    if is_ordinary and not twins:  # the same link, though perhaps spelled another way
        entry = listed[0]
        is_here = [
            other for other in others if not other.shares_link and _place(other) == _place(entry)
        ]
        plain = [
            other for other in others if not other.entry_key and not _is_elsewhere(entry, other)
        ]
        if same := sorted(is_here, key=lambda other: bool(other.entry_key)) + plain:
            return {0: same[0]}
    return twins


def _has_replaced(new: ListedEntry, old: ListedEntry) -> bool:
    """Whether a link's only entry is another one than before, and not an edit."""
    if _is_elsewhere(new, old):
        return True
    if new.title_digest in (0, old.title_digest) or not old.title_digest or arxiv_id(new.url):
        return False
    if _place(new) != _place(old):
        return True
    return new.guid_digest != old.guid_digest and new.text_digest != old.text_digest


def _is_elsewhere(new: ListedEntry, old: ListedEntry) -> bool:
    """Whether links that differ only in letter case or fragment are different entries' links."""
    (page, fragment), (old_page, old_fragment) = _place(new), _place(old)
    fragments = {
        "" if _IDLE_FRAGMENT.fullmatch(text) else text for text in (fragment, old_fragment)
    }
    if (page == old_page and len(fragments) == 1) or arxiv_id(new.url):
        return False
    if new.text_digest and new.text_digest == old.text_digest:
        return False
    if new.title_digest != old.title_digest and (
        page != old_page or (new.title_digest and old.title_digest)
    ):
        return True
    has_other_guid = not new.guid_digest or new.guid_digest != old.guid_digest
    has_other_text = new.text_digest != old.text_digest or bool(route(new.url))
    return has_other_guid and has_other_text and (page != old_page or "" not in fragments)


def _view(url: str) -> str:
    """The page and, in a single-page application, which of its views."""
    return f"{page_address(url)}#{route(url)}".removesuffix("#")


def _place(entry: ListedEntry) -> tuple[str, str]:
    return page_address(entry.url), entry.url.partition("#")[2]


# From the surest to the least sure. A trait counts only where no other entry has its value.
_TRAITS: list[Callable[[ListedEntry], Hashable]] = [
    lambda entry: (entry.title_digest, entry.text_digest, entry.guid_digest),
    lambda entry: (entry.title_digest, entry.text_digest),
    lambda entry: entry.guid_digest,
    lambda entry: _place(entry)[1],
    lambda entry: entry.title_digest,
    lambda entry: entry.text_digest,
]


def _pair_up(
    listed: Sequence[ListedEntry],
    earlier: Sequence[ListedEntry],
    is_plausible: Callable[[ListedEntry, ListedEntry], bool],
) -> dict[int, ListedEntry]:
    """The earlier entry that each listed one is, by its position."""
    pairs: dict[int, ListedEntry] = {}
    paired: set[int] = set()
    for trait in _TRAITS if earlier else ():
        candidates = _by_unique(trait, earlier)
        for value, position in _by_unique(trait, listed).items():
            match = candidates.get(value)
            if match is None or position in pairs or match in paired:
                continue
            if is_plausible(listed[position], earlier[match]):
                pairs[position] = earlier[match]
                paired.add(match)
    return pairs


def _by_unique(
    trait: Callable[[ListedEntry], Hashable], entries: Sequence[ListedEntry]
) -> dict[Hashable, int]:
    values = [trait(entry) for entry in entries]
    counts = Counter(values)
    return {value: at for at, value in enumerate(values) if value and counts[value] == 1}


def _may_be_an_edit(new: ListedEntry, old: ListedEntry) -> bool:
    """A title alone is not enough: a source may have a "Weather" every day."""
    has_same_label = (new.guid_digest or new.date_digest) == (old.guid_digest or old.date_digest)
    return has_same_label or new.text_digest == old.text_digest or bool(_place(new)[1])


def _may_be_a_twin(new: ListedEntry, other: ListedEntry) -> bool:
    """Two sources may well both have a guid "1", or a "Trailer". So two things must agree."""
    words = [(new.title_digest, other.title_digest), (new.text_digest, other.text_digest)]
    labels = [(new.guid_digest, other.guid_digest), (new.date_digest, other.date_digest)]
    pairs = [*words, *labels, (_place(new)[1], _place(other)[1])]
    agreements = [ours == theirs for ours, theirs in pairs if ours and theirs]
    words_agree = any(ours and ours == theirs for ours, theirs in words)
    return (
        words_agree and not _is_elsewhere(new, other) and sum(agreements) >= min(2, len(agreements))
    )


def _updated(old: ListedEntry, new: ListedEntry) -> ListedEntry:
    old.guid_digest, old.title_digest = new.guid_digest, new.title_digest
    old.text_digest, old.date_digest, old.link = new.text_digest, new.date_digest, new.link
    return old


def _give_key(entry: ListedEntry, taken: set[str], *, title_is_unique: bool) -> None:
    """A key from as little as tells the entry apart, so that other sources arrive at it too."""
    parts = [*_place(entry), str(entry.title_digest)]
    further = map(str, chain([entry.text_digest, entry.guid_digest], count()))
    if not title_is_unique:
        parts.append(next(further))
    while not entry.url_hash or entry.url_hash in taken:
        entry.entry_key = f"{digest(*parts) % 2**64:016x}"
        entry.url_hash = UrlHash.from_url(entry.url, entry.entry_key).value
        parts.append(next(further))
