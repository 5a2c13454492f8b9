"""Tells, without parsing a feed, whether its entries can have changed."""

import re
from collections.abc import Iterator
from hashlib import sha256

_LANDMARK = re.compile(
    rb"<(?:(?P<opaque>!\[CDATA\[|!--|\?)|(?:\w++:)?(?:(?P<entry>item|entry)[\s>]"
    rb"|(?P<timestamp>lastBuildDate|pubDate|updated|modified|published|date)(?:\s[^<>]*+)?(?<!/)>"
    rb"[^<]*+(?:<!\[CDATA\[[^\]<]*+\]\]>)?)|/(?:\w++:)?(?P<entry_end>item|entry)\s*+>)",
    re.IGNORECASE,
)
_OPAQUE_ENDS = {b"![CDATA[": b"]]>", b"!--": b"-->", b"?": b"?>"}
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")


def feed_digest(body: bytes) -> str:
    """A hash of all but the timestamps and comments that stand outside the entries."""
    digest, view, position = sha256(), memoryview(body), 0
    for start, end in () if _JSON.match(body) else _volatile_spans(body):
        digest.update(view[position:start])
        position = end
    digest.update(view[position:])
    return digest.hexdigest()


def _volatile_spans(body: bytes) -> Iterator[tuple[int, int]]:
    open_entries = position = 0
    while landmark := _LANDMARK.search(body, position):
        kind, position = landmark.lastgroup, landmark.end()
        if kind == "entry":
            open_entries += 1
        elif kind == "entry_end":
            open_entries = max(open_entries - 1, 0)
        elif kind == "opaque":  # what looks like a tag in here is not one
            ending = _OPAQUE_ENDS[landmark[kind].upper()]
            if (found := body.find(ending, position)) < 0:
                return
            position = found + len(ending)
        if not open_entries and (kind == "timestamp" or landmark["opaque"] == b"!--"):
            yield landmark.start(), position
