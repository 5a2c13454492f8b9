"""Which field a column's heading, or a key, means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import median_high
from typing import Any

from collection.sources.transfer.fields import FIELDS, READERS
from collection.sources.transfer.rows import excerpt

TITLE = "title"  # not a field: a suggestion for a new source's name

_OTHER_NAMES = {
    "source_type": ("type",),
    "topic": ("category", "folder"),
    "interval_minutes": ("interval_in_minutes",),
    TITLE: ("name", TITLE, "feed_name", "feed_title", "site_name", "source_name"),
}
_BY_HEADING = {name: name for name in READERS} | {
    other: name for name, others in _OTHER_NAMES.items() for other in others
}
_FEED = re.compile(r"(?:(?:rss|atom|xml|feeds?)_?){1,2}(?:url|link|address)?")
_ADDRESS = re.compile(r"(?:source_)?(?:url|link|address)")
_MOST_NAMES_LISTED = 20


def field_named(heading: str) -> str:
    """The field, or "". Several headings may mean `url`: see `choose_address`."""
    words = _words(heading)
    is_address = _FEED.fullmatch(words) or _ADDRESS.fullmatch(words)
    return "url" if is_address else _BY_HEADING.get(words, "")


def choose_address(columns: Mapping[str, Sequence[Any]]) -> list[str]:
    """The likeliest of the headings that mean `url`, by their values. A tie gives several.

    Under `Feed,URL` the feed is a name, and under `Link,RSS` the link is the site's home page.
    """
    scores = {
        heading: (address_likeness(values), bool(_FEED.fullmatch(_words(heading))))
        for heading, values in columns.items()
    }
    return [heading for heading, score in scores.items() if score == max(scores.values())]


def address_likeness(values: Iterable[Any]) -> int:
    """2 for mostly whole addresses, 1 for bare hosts, and 0 for anything else."""
    # Each distinct value counts once, or a repeated "none" would outvote the addresses.
    texts = {value.strip() for value in values if isinstance(value, str)} - {""}
    return median_high(map(_likeness, texts)) if texts else 0


def quoted(headings: Iterable[str]) -> str:
    names = [f"“{excerpt(heading)}”" for heading in dict.fromkeys(headings)]
    return ", ".join(names[:_MOST_NAMES_LISTED]) + ", …" * (len(names) > _MOST_NAMES_LISTED)


def unknown_notices(noun: str, headings: Iterable[str]) -> list[str]:
    if not (listed := quoted(headings)):
        return []
    return [f"Unknown {noun} are left out: {listed}. The known ones are {', '.join(FIELDS)}."]


def _words(heading: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", heading.lower()))


def _likeness(text: str) -> int:
    if text.lower().startswith(("http://", "https://", "arxiv:")):
        return 2
    return 0 if " " in text or "." not in text else 1 + ("/" in text)
