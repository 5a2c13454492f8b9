"""Tells a link blog's posts, which comment on an article elsewhere, and finds their own pages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from collection.extraction.results import Entry
from processing.text.links import page_address, wrapped_url

MIN_COMMENT_CHARS = 15  # an aggregator's entry says only "Comments"
MAX_COMMENT_CHARS = 4_000  # without a permalink, more is the author's own article on another site
MIN_PROXIED_ENTRIES = 3  # when this many all lead to one other site, that is where they live


class FeedItem(NamedTuple):
    entry: Entry
    other_pages: Sequence[str]  # further addresses that it gives
    quotes: bool


def mark_link_posts(items: Sequence[FeedItem], homes: Iterable[str]) -> tuple[Entry, ...]:
    """The entries, with `is_link_post` and `permalink` set. `homes` are the feed's addresses."""
    entries = tuple(item.entry for item in items)
    own_sites = {_site(home) for home in homes if home}
    sites = {_site(_target(entry)) for entry in entries if entry.url}
    foreign = {site for site in sites if not any(_are_kin(site, own) for own in own_sites)}
    if len(sites) == len(foreign) == 1 and len(entries) >= MIN_PROXIED_ENTRIES:
        return entries
    writers = {entry.authors for entry in entries}  # a planet has many, and an alert has none
    is_personal = len(writers) == 1 and any(writers) and len(foreign) > 1

    def marked(item: FeedItem) -> Entry:
        entry, target = item.entry, _target(item.entry)
        if not target or len(entry.text) < MIN_COMMENT_CHARS or entry.announcement:
            return entry
        leads_away = _site(target) in foreign
        if permalink := _permalink(item, own_sites, leads_away=leads_away):
            return replace(entry, is_link_post=True, permalink=permalink)
        may_comment = leads_away and len(entry.text) <= MAX_COMMENT_CHARS
        comments = is_personal or (item.quotes and len(writers) == 1)
        if may_comment and comments and not wrapped_url(entry.url):
            return replace(entry, is_link_post=True)
        return entry

    return tuple(map(marked, items))


def _permalink(item: FeedItem, own_sites: set[str], *, leads_away: bool) -> str:
    guid, target = item.entry.guid, _target(item.entry)
    for page in item.other_pages:
        if not page or page == target or (path := _path(page)) in ("", _path(target)):
            continue
        # Within one site, only the entry's id can tell its own page from a related one.
        is_named = page != guid and guid.rstrip("/").endswith(path)
        if (leads_away or is_named) and any(_are_kin(_site(page), own) for own in own_sites):
            return page
    return ""


def _target(entry: Entry) -> str:
    return entry.original_url or entry.url


def _site(url: str) -> str:
    return url.split("/", 3)[2].partition("?")[0].lower().removeprefix("www.")


def _are_kin(site: str, other: str) -> bool:
    return f".{site}".endswith(f".{other}") or other.endswith(f".{site}")


def _path(url: str) -> str:
    return page_address(url).partition("/")[2]
