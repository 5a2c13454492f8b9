"""Reads dates as web pages write them, with what the page's language settles."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from collection.extraction.dates import LONGEST_TEXT, parse_date

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT")
# On the web, those who write a date with dots put the day first.
_DOTTED_DAY = re.compile(r"(?<![\d.])([0-3]?\d)\. ?(0?[1-9]|1[0-2])\. ?(\d{4})\b")
_SHORT_DOTTED_DAY = re.compile(r"(?<![\w.])([0-3]\d)\.(0[1-9]|1[0-2])\.([0-3]\d)\b(?!\.\d)")
_SLASHED_DAY = re.compile(r"(?<![\d/])([0-3]?\d)[/-]([01]?\d)[/-](\d{4})\b")
# Not "en" or "en-US", which templates declare wherever their sites are.
_DAY_FIRST_LANGUAGE = re.compile(
    r"(?:ca|da|de|el|es|fr|id|it|nl|pl|pt|ro|tr|vi|en.(?:au|gb|ie|in|nz))\b"
)


def read_date(text: str, language: str = "") -> datetime | None:
    """In the zone that a timestamp states, so that its day is the one that the page shows."""
    if len(text := " ".join(text.split())) > LONGEST_TEXT:
        return None
    moment = parse_date(text if _TIMESTAMP.match(text) else _year_first(text, language))
    with suppress(ValueError):
        if moment and (zone := datetime.fromisoformat(text).tzinfo):
            return moment.astimezone(zone)
    return moment


def _year_first(text: str, language: str) -> str:
    text = _SHORT_DOTTED_DAY.sub(r"20\3-\2-\1", _DOTTED_DAY.sub(r"\3-\2-\1", text))
    return _SLASHED_DAY.sub(r"\3-\2-\1", text) if _DAY_FIRST_LANGUAGE.match(language) else text


def read_dates(texts: Iterable[str], language: str = "") -> Iterator[datetime]:
    return filter(None, (read_date(text, language) for text in texts))


def sole(moments: Iterable[datetime]) -> Iterator[datetime]:
    """The day that they agree on. Several days belong to teasers, events or comments."""
    others = iter(moments)
    if (first := next(others, None)) and all(other.date() == first.date() for other in others):
        yield first
