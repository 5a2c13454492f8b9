"""Remove what is printed around the text: margin stamp, running heads and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from collection.extraction.pdf.lines import BodyType, Line

EDGE_ROWS = 2  # how many rows at the top or foot of a page may be furniture
MIN_REPEATS = 3

_STAMP = re.compile(r"arXiv:\S+ (\[\S+\] )?\d{1,2} [A-Z][a-z]{2} \d{4}")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE)
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")


def without_furniture(lines: Sequence[Line]) -> list[Line]:
    lines = [line for line in lines if not _STAMP.fullmatch(line.text)]
    if not lines:
        return []
    body = BodyType.of(lines)
    pages = [list(page) for _, page in groupby(lines, key=lambda line: line.page)]
    alike: dict[object, list[Line]] = defaultdict(list)
    for page in pages:
        for line in _margin_lines(page, body):
            for signature in _signatures(line):
                alike[signature].append(line)
    repeats = max(2, min(MIN_REPEATS, len(pages) // 2))
    furniture = {
        id(line)
        for group in alike.values()
        if len({line.page for line in group}) >= repeats
        for line in group
    }
    furniture |= {id(line) for page in pages for line in _page_numbers(page, body)}
    return [line for line in lines if id(line) not in furniture] or list(lines)


def _margin_lines(page: list[Line], body: BodyType) -> Iterator[Line]:
    """The outermost rows of a page, where a gap parts them from the rest."""
    lines = [line for line in page if not line.in_figure]
    rows = sorted({round(line.y) for line in lines})
    margin: set[int] = set()
    for inward in (rows, rows[::-1]):
        for depth in range(1, min(EDGE_ROWS + 1, len(rows))):
            if abs(inward[depth] - inward[depth - 1]) > 1.4 * body.spacing:
                margin.update(inward[:depth])
    return (
        line for line in lines if round(line.y) in margin and not body.is_smaller_than(line.face)
    )


def _signatures(line: Line) -> Iterator[object]:
    """What a running head shares with its fellows: its place, and its words or its count."""
    row = round(line.y)
    yield row, line.text
    for number in _OUTER_NUMBER.finditer(line.text):
        yield row, int(number[0]) - line.page


def _page_numbers(page: list[Line], body: BodyType) -> Iterator[Line]:
    for line in _margin_lines(page, body):
        number = _PAGE_NUMBER.fullmatch(line.text)
        if number and (int(number[1]) == line.page + 1 or not line.text.isdigit()):
            yield line
