"""CSV that a spreadsheet shows as text, and never runs as a formula."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

# Apostrophes count too, so that a cell which really starts with "'=" comes back unchanged.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def escape_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_cell(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def csv_line(cells: Iterable[str]) -> str:
    """One row of escaped cells. All are quoted, as some spreadsheets also split at semicolons."""
    line = StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(escape_cell, cells))
    return line.getvalue()
