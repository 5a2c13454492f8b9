"""Remove what is printed around the text: margin stamp, running heads and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from collection.extraction.pdf import names
from collection.extraction.pdf.lines import BodyType, Line

EDGE_ROWS = 2  # how many rows at the top or foot of a page may be boilerplate
LONGEST_RUNNING_HEAD = 200
# A line at the page's edge is boilerplate when it stands this many line spacings clear of the
# text on this many pages. The narrower the gap, the likelier that it is part of the text.
CLEARANCES = {1.4: 3, 2.2: 2}

_STAMP = re.compile(r"arXiv:\S+ (\[\S+\] )?\d{1,2} [A-Z][a-z]{2} \d{4}")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,4}")


def without_boilerplate(lines: Sequence[Line]) -> list[Line]:
    lines = [line for line in lines if not _STAMP.fullmatch(line.text)]
    if not lines:
        return []
    body = BodyType.of(lines)
    text = (line for line in lines if not line.in_figure)
    pages = [list(page) for _, page in groupby(text, key=lambda line: line.page)]
    edges = [line for page in pages for line in _at_edge(page, clearance=0)]
    numbers = [line for line in edges if _PAGE_NUMBER.fullmatch(line.text)]
    boilerplate = {id(line) for line in _repeated(numbers, pages=2)}
    for clearance, repeats in CLEARANCES.items():
        margins = [line for page in pages for line in _at_edge(page, clearance * body.spacing)]
        heads = [line for line in margins if _may_be_running_head(line, body)]
        boilerplate |= {id(line) for line in _repeated(heads, repeats)}
        boilerplate |= {id(line) for line in margins if _is_own_page_number(line)}
    return [line for line in lines if id(line) not in boilerplate]


def _at_edge(page: list[Line], clearance: float) -> list[Line]:
    """The lines in a page's outermost rows, where a gap parts them from the rest."""
    rows = sorted({round(line.y) for line in page})
    edge: set[int] = set()
    for inward in (rows, rows[::-1]):
        for depth in range(1, min(EDGE_ROWS + 1, len(rows))):
            if abs(inward[depth] - inward[depth - 1]) > clearance:
                edge.update(inward[:depth])
    # On a page of a few rows, the rows next to the edge are the text itself.
    if len(rows) <= 2 * EDGE_ROWS + 1:
        edge &= {rows[0], rows[-1]}
    return [line for line in page if round(line.y) in edge]


def _may_be_running_head(line: Line, body: BodyType) -> bool:
    is_content = body.is_smaller_than(line.face) or names.LABEL.match(line.text)
    return not is_content and len(line.text) <= LONGEST_RUNNING_HEAD


def _repeated(lines: list[Line], pages: int) -> Iterator[Line]:
    """Lines that come again in the same row, unchanged but for a count of the pages."""
    alike: dict[tuple[object, ...], list[Line]] = defaultdict(list)
    for line in lines:
        row, text = round(line.y), line.text
        alike[row, text].append(line)
        for number in _NUMBER.finditer(text):
            around = text[: number.start()], text[number.end() :]
            alike[row, around, int(number[0]) - line.page].append(line)
    for group in alike.values():
        if len({line.page for line in group}) >= pages:
            yield from group


def _is_own_page_number(line: Line) -> bool:
    number = _PAGE_NUMBER.fullmatch(line.text)
    return number is not None and int(number[1]) == line.page + 1
