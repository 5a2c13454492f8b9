"""What a sitemap source remembers between runs.

Dates cannot tell what is new: posts are backdated, and many sites stamp every address at every
build. So each part's posts are remembered, as short hashes.
"""

import time
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from typing import Any, Self

from processing.text.links import page_address

_HASH_BYTES = 6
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
        return self.conditions if time.time() - self.read_at < _DAY else {}

    def remember(self, posts: Iterable[bytes]) -> None:
        self.hashes = b64encode(b"".join(posts)).decode()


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
        return cls(**saved | {"parts": parts})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
