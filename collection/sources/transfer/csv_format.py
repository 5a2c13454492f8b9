"""CSV as spreadsheets save it: any usual separator, and perhaps a title above the header."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from io import StringIO
from itertools import count, islice, zip_longest
from typing import Any

from collection.sources.transfer.fields import FIELDS, as_text
from collection.sources.transfer.headings import (
    TITLE,
    address_likeness,
    choose_address,
    field_named,
    quoted,
    unknown_notices,
)
from collection.sources.transfer.rows import RawRow, SourceFile, UnreadableFileError, within_limit
from processing.text.spreadsheets import csv_line, unescape_cell

# A tie goes to the first, so that under a lone "url" an address keeps its commas.
SEPARATORS = "\t,;|"

_HEADER_WITHIN = 20  # rows that are not blank
_ROWS_SAMPLED = 50
_IDENTIFYING = {"url", "source", "arxiv_query"}
_BAD_QUOTES = "A cell is huge, or a quotation mark is misplaced. Later rows may be missing too."


@dataclass(frozen=True, slots=True)
class Header:
    separator: str
    number: int
    headings: list[str]
    names: list[str]  # the field of each heading, or ""

    def headings_for(self, name: str) -> list[str]:
        return [self.headings[at] for at, other in enumerate(self.names) if other == name]


def find_header(text: str) -> Header | None:
    """The row near the top, under any separator, that names the most fields."""
    candidates = (
        Header(separator, number, cells, [field_named(cell) for cell in cells])
        for separator in SEPARATORS
        for number, cells in islice(_records(text, separator), _HEADER_WITHIN)
        if cells
    )
    headers = (header for header in candidates if {TITLE, *_IDENTIFYING} & set(header.names))
    return max(headers, key=_fitness, default=None)


def read(text: str, header: Header) -> SourceFile:
    columns = zip(header.headings, header.names, strict=True)
    unknown = [heading for heading, name in columns if heading.strip() and not name]
    header, notices = _with_one_address(header, _columns(text, header))
    name, times = Counter(filter(None, header.names)).most_common(1)[0]
    if times > 1:
        raise UnreadableFileError(
            f"Row {header.number} has {times} columns for {name}: "
            f"{quoted(header.headings_for(name))}. Keep one."
        )
    notices += unknown_notices("columns", unknown)
    return SourceFile(within_limit(_rows(text, header)), notices)


def write(sources: Iterable[dict[str, Any]]) -> str:
    lines = (csv_line(as_text(name, source[name]) for name in FIELDS) for source in sources)
    return csv_line(FIELDS) + "".join(lines)


def _fitness(header: Header) -> tuple[bool, int]:
    return not _IDENTIFYING.isdisjoint(header.names), sum(map(bool, header.names))


def _columns(text: str, header: Header) -> dict[str, list[str]]:
    """The first cells under each heading."""
    records = _records(text, header.separator)
    below = (cells for number, cells in records if cells and number > header.number)
    columns: dict[str, list[str]] = {heading: [] for heading in header.headings}
    for cells in islice(below, _ROWS_SAMPLED):
        for heading, cell in zip(header.headings, cells, strict=False):
            columns[heading].append(cell)
    return columns


def _with_one_address(header: Header, columns: dict[str, list[str]]) -> tuple[Header, list[str]]:
    """Settles which column holds the addresses, with a notice if others were passed over."""
    if _IDENTIFYING.isdisjoint(header.names):
        candidates = quoted(name for name, cells in columns.items() if address_likeness(cells))
        raise UnreadableFileError(
            "No heading says which column holds the feeds' addresses. Call that column “url”."
            + f" There are addresses under {candidates}." * bool(candidates)
        )
    rivals = {heading: columns[heading] for heading in header.headings_for("url")}
    best = choose_address(rivals)
    others = [heading for heading in rivals if heading not in best]
    names = dict(zip(header.headings, header.names, strict=True)) | dict.fromkeys(others, "")
    if TITLE not in header.names and others and address_likeness(rivals[others[0]]) < 2:
        names[others.pop(0)] = TITLE
    notice = f"The addresses are taken from {quoted(best)}, and not from {quoted(others)}."
    settled = replace(header, names=[names[heading] for heading in header.headings])
    return settled, [notice] * bool(others)


def _rows(text: str, header: Header) -> Iterator[RawRow]:
    for number, cells in _records(text, header.separator):
        place, is_below_header = f"Row {number}", number > header.number
        if cells is None:
            if is_below_header:
                yield RawRow(place, problem=_BAD_QUOTES)
        elif _is_comment(cells) or cells == header.headings:
            continue
        elif is_below_header:
            yield _row(place, cells, header)
        elif any("://" in cell for cell in cells):
            yield RawRow(place, skip_reason="It stands above the header.")


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Rows that are not blank, numbered as in a spreadsheet. None is one that cannot be read."""
    lines = StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield number, None
        else:
            if any(map(str.strip, cells)):
                yield number, cells


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "```")) and not any(map(str.strip, cells[1:]))


def _row(place: str, cells: list[str], header: Header) -> RawRow:
    columns = zip(header.names, cells, strict=False)
    fields = {name: unescape_cell(cell) for name, cell in columns if name and cell.strip()}
    title = fields.pop(TITLE, "")
    under = zip_longest(header.headings[: len(cells)], cells, fillvalue="")
    for column, (heading, cell) in enumerate(under, 1):
        if cell.strip() and not heading.strip():
            problem = f"Cell {column} has no heading. Quote any cell that holds the separator."
            return RawRow(place, fields, title, problem=problem)
    return RawRow(place, fields, title)
