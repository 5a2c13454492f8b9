"""Reads the entries of arXiv's own feeds, which announce new, cross-listed and revised papers."""

import re
import unicodedata
from dataclasses import replace
from datetime import datetime

from collection.extraction.credits import author_names, listed_names
from collection.extraction.feeds.text import label_text, tidy_lines
from collection.extraction.feeds.xml_fields import Fields, content_of
from collection.extraction.results import Announcement, Entry

ANNOUNCEMENT = re.compile(
    r"arXiv:(?P<id>(?:[\w.-]+/)?(?P<year>\d\d)(?P<month>\d\d)\.?\d{3,5})(?:v(?P<version>\d+))?"
    r"\s+Announce Type:\s*(?P<kind>[\w-]+)\s*(?:Abstract:)?"
)

_TEX_ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    ".": "\u0307",
    '"': "\u0308",
    "u": "\u0306",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "c": "\u0327",
}
_TEX_ACCENT = re.compile(r"\{?\\([`'^~=.\"]|[urHvc](?=\{))\{?\\?([A-Za-z])\}*")


def as_announced(entry: Entry, heading: re.Match[str], item: Fields) -> Entry:
    """The entry with its abstract as its text, and with a date only if that is the paper's own."""
    abstract = tidy_lines(heading.string[heading.end() :])
    credits = ", ".join(map(label_text, map(content_of, item.all("dc:creator"))))
    names = listed_names(_TEX_ACCENT.sub(_accented, credits))
    categories = (field.get("term") or content_of(field) for field in item.all("category"))
    return replace(
        entry,
        summary=abstract,
        text=abstract,
        authors=author_names(names) or entry.authors,
        published_at=entry.published_at if _is_first(heading, entry.published_at) else None,
        announcement=Announcement(
            arxiv_id=heading["id"],
            kind=heading["kind"],
            categories=tuple(dict.fromkeys(filter(None, categories))),
            doi=label_text(item.text("arxiv:doi")),
            journal_ref=label_text(item.text("arxiv:journal_reference", "arxiv:journal_ref")),
        ),
    )


def _is_first(heading: re.Match[str], announced_at: datetime | None) -> bool:
    """An id holds the month of the first announcement. A cross-listing may come years later."""
    if heading["kind"] != "cross" or not announced_at:
        return heading["kind"] == "new"
    years = announced_at.year % 100 - int(heading["year"])
    age_in_months = 12 * years + announced_at.month - int(heading["month"])
    return heading["version"] in (None, "1") and age_in_months in (0, 1)


def _accented(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[2] + _TEX_ACCENTS[match[1]])
