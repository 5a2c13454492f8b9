"""Streams a list of articles in one of the export formats."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from processing.db.batches import batches
from processing.delivery.records import Record, as_json, records
from processing.models import Article
from processing.text.cleaning import storable
from processing.text.spreadsheets import csv_line

CONTENT_TYPES = {"jsonl": "application/jsonl; charset=utf-8", "csv": "text/csv; charset=utf-8"}

# Few enough to hold in memory when each has a million characters.
ARTICLES_AT_ONCE = 20

_CSV_COLUMNS = (
    *("id", "url", "url_hash", "source", "source_name", "title", "content", "published_at"),
    *("scraped_at", "topic", "authors", "metadata", "story", "arxiv", "analysis"),
    *("verdict", "summary"),  # again, out of `analysis`, for a spreadsheet to sort and filter by
)


def export_lines(articles: QuerySet[Article], format: str) -> Iterator[str]:
    """The articles in their order, a row at a time, each with its line ending."""
    write = {"jsonl": _json_lines, "csv": _csv_lines}[format]
    return write(_stream(articles))


def _stream(articles: QuerySet[Article]) -> Iterator[Record]:
    # Only ids go through the cursor, as PostgreSQL first makes a copy of its whole result.
    ids = articles.values_list("pk", flat=True).iterator()
    for batch in batches(ids, ARTICLES_AT_ONCE):
        yield from records(batch)


def _json_lines(rows: Iterable[Record]) -> Iterator[str]:
    return (f"{as_json(row)}\n" for row in rows)


def _csv_lines(rows: Iterable[Record]) -> Iterator[str]:
    yield csv_line(_CSV_COLUMNS)
    for row in rows:
        values = (row["analysis"] or {}) | row
        yield csv_line(_cell(values.get(column)) for column in _CSV_COLUMNS)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return storable(value) if isinstance(value, str) else as_json(value)
