"""Tells, without parsing a feed, whether its entries can have changed."""

import re
from collections.abc import Iterator
from hashlib import sha256

_LANDMARK = re.compile(
    rb"""<(?:
        (?P<opaque> !\[CDATA\[ | !-- | \? )
      | / (?P<entry_end> (?:\w++:)? (?:item|entry) ) \s*+>
      | (?P<entry> (?:\w++:)? (?:item|entry) ) [\s>]
      | (?P<timestamp> (?:\w++:)? (?:lastBuildDate|pubDate|updated|modified|published|date) )
        (?:\s[^<>]*+)? (?<!/)> [^<]*+ (?:<!\[CDATA\[ [^\]<]*+ \]\]>)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OPAQUE_ENDS = {b"![CDATA[": b"]]>", b"!--": b"-->", b"?": b"?>"}
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")


def feed_digest(body: bytes) -> str:
    """A hash of all but the timestamps and comments that stand outside the entries."""
    digest, position = sha256(), 0
    for start, end in () if _JSON.match(body) else _volatile_spans(body):
        digest.update(body[position:start].strip())
        position = end
    digest.update(body[position:].strip())
    return digest.hexdigest()


def _volatile_spans(body: bytes) -> Iterator[tuple[int, int]]:
    """When in doubt about where an entry ends, it stays open, so that no change is missed."""
    open_entries: list[bytes] = []
    position = 0
    while landmark := _LANDMARK.search(body, position):
        kind, position = landmark.lastgroup, landmark.end()
        if kind == "entry":
            open_entries.append(landmark[kind])
        elif kind == "entry_end" and open_entries[-1:] == [landmark[kind]]:
            open_entries.pop()
        elif kind == "opaque":  # what looks like a tag in here is not one
            ending = _OPAQUE_ENDS[landmark[kind].upper()]
            if (found := body.find(ending, position)) < 0:
                return
            position = found + len(ending)
        if not open_entries and (kind == "timestamp" or landmark["opaque"] == b"!--"):
            yield landmark.start(), position
