"""Recognises an entry whose link has changed: stamped with the time, or corrected.

It is the same entry if it has the same guid and title or, with no guid, the same path and words.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from collection.models import ListedEntry, ScraperSetting
from collection.pipeline.identity import link_key
from collection.scrapers.values import ScrapeJob
from processing.text.digests import digest
from processing.text.links import page_address

_SESSION_IN_PATH = re.compile(r";\w+=[^/]*|/\([A-Z]\(\w+\)\)")  # as Java and ASP.NET write it


def path_of(url: str) -> str:
    return _SESSION_IN_PATH.sub("", page_address(url.partition("?")[0]))


def under_first_links(
    source: ScraperSetting, jobs: Sequence[ScrapeJob], known_links: Collection[int]
) -> list[ScrapeJob]:
    """The jobs, each with the address that the source first listed it under."""
    keys = [link_key(job.url) for job in jobs]
    strangers = {at for at, key in enumerate(keys) if key not in known_links}
    namesakes = defaultdict(list)
    if titles := {digest(jobs[at].title) for at in strangers} - {0}:
        for entry in source.entries.filter(title_digest__among=titles).defer("job").order_by("-id"):
            namesakes[entry.title_digest].append(entry)
    if not namesakes:
        return list(jobs)

    listing = _Listing(jobs, set(keys))
    relinked = list(jobs)
    for at in sorted(strangers):
        job = jobs[at]
        candidates = namesakes[digest(job.title)]
        if old := next((old for old in candidates if listing.is_same(job, old)), None):
            candidates.remove(old)
            relinked[at] = replace(job, url=old.url, link=job.link or job.url)
    return relinked


class _Listing:
    """What the other entries of a listing say about its guids and links."""

    def __init__(self, jobs: Sequence[ScrapeJob], link_keys: set[int]) -> None:
        self._link_keys = link_keys
        self._titles: dict[str, set[str]] = defaultdict(set)
        self._queries: dict[str, list[set[str]]] = defaultdict(list)
        for job in jobs:
            self._titles[job.metadata.get("guid", "")].add(job.title)
            self._queries[path_of(job.url)].append(_parameters(job.url))

    def is_same(self, job: ScrapeJob, old: ListedEntry) -> bool:
        former_link = job.listed_link or job.metadata.get("former_link")
        if former_link and link_key(former_link) == old.link_key:
            return True
        date = digest(job.metadata.get("published", ""))
        is_redated = bool(date and old.date_digest and date != old.date_digest)
        same_text = digest(job.text) == old.text_digest
        same_path = path_of(job.url) in (path_of(old.url), path_of(old.link or old.url))
        if guid := self._guid_of(job):
            # Some feeds number their entries by position, and have a "Weather" every day.
            is_reused = (
                not same_text and not same_path and (is_redated or old.link_key in self._link_keys)
            )
            return digest(guid) == old.guid_digest and not is_reused
        if not (same_path and same_text) or is_redated or old.link_key in self._link_keys:
            return False
        return bool(job.text) or self._keeps_its_id(job, old)

    def _guid_of(self, job: ScrapeJob) -> str:
        """None counts that only repeats the link, or that the feed gives to other entries too."""
        guid = str(job.metadata.get("guid", ""))
        repeats_link = (
            "?" in guid
            and guid.startswith("http")
            and path_of(guid) == path_of(job.url)
            and _parameters(job.url) <= _parameters(guid)
        )
        return "" if repeats_link or len(self._titles[guid]) > 1 else guid

    def _keeps_its_id(self, job: ScrapeJob, old: ListedEntry) -> bool:
        """Where posts differ only by a parameter, a bare title does not prove that two are one."""
        queries = self._queries[path_of(job.url)]
        telling = _parameters(job.url) - set.intersection(*queries)
        return not telling or not telling.isdisjoint(_parameters(old.url))


def _parameters(url: str) -> set[str]:
    return set(urlsplit(url).query.split("&"))
