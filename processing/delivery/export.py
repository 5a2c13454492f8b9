"""Streams a list of articles in one of the export formats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, batched, chain, groupby
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from django.db.models.functions import Coalesce, Length
from django.utils import timezone

from processing.delivery import atom, ris
from processing.delivery.records import Record, as_json, records
from processing.models import Article
from processing.query.paging import Walk
from processing.text.cleaning import storable
from processing.text.spreadsheets import csv_line

ARTICLES_AT_ONCE = 200
CHARACTERS_AT_ONCE = 2_000_000

_CSV_COLUMNS = (
    *("id", "url", "url_hash", "source", "source_name", "title", "content", "published_at"),
    *("scraped_at", "topic", "authors", "metadata", "story", "arxiv", "analysis"),
    *("verdict", "summary"),  # again, out of `analysis`, for a spreadsheet to sort and filter by
    *("topics", "sources", "score"),
)


@dataclass(frozen=True, slots=True)
class Format:
    content_type: str
    write: Callable[[Iterable[Record], Walk], Iterator[str]]


def export(walk: Walk, format: str) -> Iterator[str]:
    """The list in its order, an article at a time. Raises ValidationError before the first."""
    ids = batched(walk.ids(), ARTICLES_AT_ONCE)
    pages = chain([next(ids, ())], ids)
    scope = walk.wanted.scope
    rows = (row for page in pages for some in _by_size(page) for row in records(some, scope=scope))
    return FORMATS[format].write(rows, walk)


def _by_size(ids: Sequence[UUID]) -> Iterator[list[UUID]]:
    """Runs of articles that are small enough to hold in memory together."""
    length = Length("content") + Coalesce(Length("arxiv__sections"), 0)
    sizes = dict(Article.objects.filter(pk__in=ids).values_list("pk", length))
    totals = accumulate(sizes.get(pk, 0) for pk in ids)
    for _, run in groupby(zip(ids, totals, strict=True), lambda row: row[1] // CHARACTERS_AT_ONCE):
        yield [pk for pk, _ in run]


def _json_lines(rows: Iterable[Record], walk: Walk) -> Iterator[str]:
    return (f"{as_json(row)}\n" for row in rows)


def _csv_lines(rows: Iterable[Record], walk: Walk) -> Iterator[str]:
    yield csv_line(_CSV_COLUMNS)
    for row in rows:
        values = (row["analysis"] or {}) | row
        yield csv_line(_cell(values.get(column)) for column in _CSV_COLUMNS)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return storable(value) if isinstance(value, str) else as_json(value)


def _atom(rows: Iterable[Record], walk: Walk) -> Iterator[str]:
    head = atom.Head(
        uuid5(NAMESPACE_URL, repr(walk.wanted)),
        "Articles from Gleanery",
        timezone.now().isoformat(),
    )
    return atom.document(head, rows, of_picks=atom.lists_picks(walk.wanted))


FORMATS = {
    "jsonl": Format("application/jsonl; charset=utf-8", _json_lines),
    "csv": Format("text/csv; charset=utf-8", _csv_lines),
    "ris": Format(ris.CONTENT_TYPE, lambda rows, walk: map(ris.reference, rows)),
    "atom": Format(atom.CONTENT_TYPE, _atom),
}
