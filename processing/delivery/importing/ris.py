"""Reads RIS as reference managers and databases write it."""

import calendar
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from rispy import RisParser

from processing.models import TextSource
from processing.text.links import absolute_url, arxiv_id, arxiv_id_in_path, paper_url

_TAGGED = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)(.*)")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ARXIV = re.compile(r"arxiv[.:]\s*(\S+)", re.IGNORECASE)  # in arXiv's own DOIs, and as cited
_NUMERIC_DATE = re.compile(r"(\d{4})(?:[/-](\d\d?)(?:[/-](\d\d?))?)?(?!\d)")
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}

# Their records describe a work that is published elsewhere, and open only for subscribers.
_DATABASES = re.compile(r"https?://[^/]*\b(?:scopus|webofscience|ebscohost|proquest|embase)\.com/")

# The tags that are read. Most things have an older tag too, which comes second.
_TITLE, _ABSTRACT, _AUTHORS = ("TI", "T1"), ("AB", "N2"), ("AU", "A1")
_JOURNAL, _DATE = ("T2", "JF", "JO"), ("DA", "Y1", "PY")
_TAGS = ("TY", "UR", "DO", "AN", "KW", *_TITLE, *_ABSTRACT, *_AUTHORS, *_JOURNAL, *_DATE)


class _Parser(RisParser):  # type: ignore[misc]
    """Gives each tag's lines as a list. A line without a tag continues the one before."""

    DEFAULT_MAPPING = {tag: tag for tag in (*_TAGS, "UK")}
    DEFAULT_LIST_TAGS = list(_TAGS)
    DEFAULT_DELIMITER_MAPPING: dict[str, str] = {}  # an address may hold a semicolon

    def parse_line(self, line: str) -> tuple[str | None, str]:
        tagged = _TAGGED.match(line)
        return (tagged[1], tagged[2].strip()) if tagged else (None, line.strip())


def starts_record(line: str) -> bool:
    return _tag(line) == "TY"


def split_records(lines: Iterable[tuple[int, str]], longest: int) -> Iterator[tuple[int, str]]:
    """Each record's first line number and text. rispy would hold the whole file, unnumbered."""
    start, size = 0, 0
    record: list[str] = []
    for number, line in lines:
        tag = _tag(line)
        if record and tag == "TY":
            yield start, "".join(record)
            record = []
        if not record:
            if tag in ("", "ER", "EF"):  # what stands between records
                continue
            start, size = number, 0
        if size <= longest:
            record.append(line)
            size += len(line)
        if tag == "ER":
            yield start, "".join(record)
            record = []
    if record:
        yield start, "".join(record)


def parse(text: str) -> dict[str, Any]:
    """One RIS record, with the keys of an exported one."""
    if not (found := _Parser().parse(text.lstrip())):
        raise ValueError("The record does not run from a TY line to an ER line. Is it cut off?")
    tags: dict[str, list[str]] = found[0]
    urls = [url for line in tags.get("UR", []) for url in re.split(r";?\s+|;(?=http)", line)]
    doi = _doi(tags.get("DO", []) + [unquote(url) for url in urls if "doi.org/" in url])
    metadata = {
        "text_source": TextSource.ABSTRACT,
        "doi": doi,
        "journal": " ".join(_first(tags, _JOURNAL)),
        "subjects": [word.strip() for line in tags.get("KW", []) for word in line.split(";")],
    }
    return {
        "url": _address(urls, doi, tags.get("AN", [])),
        "title": " ".join(_first(tags, _TITLE)),
        "content": "\n\n".join(_first(tags, _ABSTRACT)),
        "authors": [_given_name_first(name) for name in _first(tags, _AUTHORS)],
        "published_at": _date([line for tag in _DATE for line in tags.get(tag, [])]),
        "metadata": {key: value for key, value in metadata.items() if value},
    }


def _tag(line: str) -> str:
    return tagged[1] if (tagged := _TAGGED.match(line)) else ""


def _first(tags: dict[str, list[str]], names: Iterable[str]) -> list[str]:
    filled = (list(filter(None, tags.get(name, []))) for name in names)
    return next(filter(None, filled), [])


def _doi(lines: list[str]) -> str:
    return next((found[0] for line in lines if (found := _DOI.search(line))), "")


def _address(urls: list[str], doi: str, numbers: list[str]) -> str:
    """The address under which a source would most likely list the same work."""
    links = [url for url in urls if absolute_url(url, "")]
    cited = (found[1] for text in (doi, *numbers) if (found := _ARXIV.search(text)))
    papers = [*map(arxiv_id, links), *(arxiv_id_in_path(f"/abs/{number}") for number in cited)]
    choices = [
        *(paper_url(paper) for paper in papers if paper),
        *(link for link in links if not _DATABASES.match(link)),
        *([f"https://doi.org/{quote(doi, safe='/:;()')}"] if doi else []),
        *links,
    ]
    if not choices:
        raise ValueError("It has neither an http or https address (UR) nor a DOI (DO).")
    return choices[0]


def _given_name_first(name: str) -> str:
    family, *others = (part.strip() for part in name.split(","))
    return " ".join(filter(None, [*others[:1], family, *others[1:]]))


def _date(lines: list[str]) -> datetime | None:
    """From "2024/03/15/" or "2024///", or from EndNote's "Mar 15" with the year in another tag."""
    numeric = next(filter(None, map(_NUMERIC_DATE.search, lines)), None)
    if not numeric:
        return None
    year, month, day = (int(part or 0) for part in numeric.groups())
    if not month and (word := re.search("[a-z]{3}", lines[0].lower())) and word[0] in _MONTHS:
        month = _MONTHS[word[0]]
        day = int(number[0]) if (number := re.search(r"\b\d\d?\b", lines[0])) else 0
    for parts in ((month, day), (month, 1), (1, 1)):
        with suppress(ValueError):
            return datetime(year, *parts, hour=12, tzinfo=UTC)  # the same day in nearly every zone
    return None
