"""What a sitemap source remembers between runs.

Dates cannot tell what is new: posts are backdated, and many sites stamp every address at every
build. So each part's posts are remembered, as short hashes.
"""

import time
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from hashlib import blake2b
from typing import Any, Self

from processing.text.links import page_address

_HASH_BYTES = 6
_MOST_FAULTS_NAMED = 3
_DAY = 24 * 3600
_LASTMOD_TRUSTED_DAYS = 7  # some indexes never update theirs


def post_hash(url: str) -> bytes:
    return blake2b(page_address(url).encode(), digest_size=_HASH_BYTES).digest()


@dataclass(slots=True)
class PartState:
    modified: int = 0  # as its index said
    read_at: float = 0
    conditions: dict[str, str] = field(default_factory=dict)
    hashes: str = ""
    is_index: bool = False
    has_pages: bool = False
    has_posts: bool = False
    has_older: bool = False  # posts that were seen and not listed

    @property
    def posts(self) -> list[bytes]:
        joined = b64decode(self.hashes)
        return [joined[at : at + _HASH_BYTES] for at in range(0, len(joined), _HASH_BYTES)]

    def may_have_changed(self, modified: int) -> bool:
        # A date without a time stays the same when a second post comes on that day.
        was_read_that_day = modified % _DAY == 0 and self.read_at < modified + 2 * _DAY
        is_stale = time.time() - self.read_at > _LASTMOD_TRUSTED_DAYS * _DAY
        return not modified or modified != self.modified or was_read_that_day or is_stale

    def trusted_conditions(self) -> dict[str, str]:
        """Once a day the file is asked for outright, in case its validators are stuck."""
        return {} if self.is_index or time.time() - self.read_at > _DAY else self.conditions

    def remember(self, posts: Collection[bytes], pages: int, *, is_whole: bool) -> None:
        # A file that has suddenly lost most of its posts will probably get them back.
        earlier = [] if is_whole and len(posts) >= len(self.posts) / 2 else self.posts
        self.hashes = b64encode(b"".join(dict.fromkeys([*posts, *earlier]))).decode()
        self.has_pages, self.has_posts = pages > 0, bool(posts)


@dataclass(slots=True)
class SitemapCursor:
    parts: dict[str, PartState] = field(default_factory=dict)
    # The first collection's newest timestamps, which say where "older" begins.
    newest: list[int] = field(default_factory=list)
    is_first: bool = True
    is_undated: bool = False
    has_older: bool = False
    # A pass over the files, which may take several runs.
    queue: list[tuple[str, int]] = field(default_factory=list)  # address and lastmod
    met: list[str] = field(default_factory=list)
    takes_older: bool = False
    has_skipped: bool = False  # a part of older posts was left unread
    faults: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        parts = {url: PartState(**part) for url, part in saved.get("parts", {}).items()}
        return replace(cls(**saved), parts=parts)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def lists_only_other_pages(self) -> bool:
        parts = self.parts.values()
        has_posts = self.has_skipped or self.faults or any(part.has_posts for part in parts)
        return not has_posts and any(part.has_pages for part in parts)

    def begin_pass(self, url: str, *, takes_older: bool) -> None:
        self.queue, self.met = [(url, 0)], [url]
        self.takes_older, self.has_skipped, self.faults = takes_older, False, []

    def note_fault(self, sentence: str) -> None:
        self.faults = [*self.faults, sentence][:_MOST_FAULTS_NAMED]

    def end_pass(self) -> None:
        if not self.faults:  # or an index that was not read would take its parts with it
            self.parts = {url: self.parts[url] for url in self.met if url in self.parts}
        has_left_out = self.has_skipped or any(part.has_older for part in self.parts.values())
        self.has_older = has_left_out or (self.has_older and bool(self.faults))
        self.is_first &= bool(self.faults and not self.newest)  # nothing has come yet
        self.met = []
