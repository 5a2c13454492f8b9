"""Find where the bibliography starts, with or without a heading."""

import re
from collections.abc import Sequence

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType, Line

SAMPLE = 14  # lines in which a bibliography's first entries must show
MIN_YEARS = 2

_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
_INITIAL = re.compile(r"\b[A-Z]\.")
_FIRST_ENTRY = re.compile(r"(\[?)1(\]|\.| |(?=[A-Z]))")
_AUTHOR_FIRST = re.compile(r"[A-Z][\w'’-]+, [A-Z]\.")


def find_bibliography(
    lines: Sequence[Line], candidates: Sequence[Heading], body: BodyType
) -> tuple[int, int]:
    """The lines where its heading starts and ends; both `len(lines)` when there is none."""
    headings = [
        heading
        for heading in candidates
        if names.REFERENCES.fullmatch(heading.title.rstrip(".:")) and not heading.run_in
    ]
    headed = next((h for h in headings if _cites(lines[h.end : h.end + SAMPLE])), None)
    if not headed and headings:
        last = headings[-1]  # an earlier one would be in the table of contents
        later_sections = (h for h in candidates if h.start > last.start and h.number.value)
        if not any(names.letters(h.title) == "introduction" for h in later_sections):
            headed = last
    limit = headed.start if headed else len(lines)
    for index in range(1, limit):
        if _opens_entries(lines, index, body) and not (headed and _is_front(lines[index])):
            return index, index
    return (headed.start, headed.end) if headed else (limit, limit)


def _is_front(line: Line) -> bool:
    return line.page == 0


def _cites(lines: Sequence[Line]) -> bool:
    return sum(bool(_YEAR.search(line.text)) for line in lines) >= MIN_YEARS


def _opens_entries(lines: Sequence[Line], index: int, body: BodyType) -> bool:
    """Physics journals print the entries under a rule, with no heading."""
    line = lines[index]
    first = _FIRST_ENTRY.match(line.text)
    if line.in_figure or not (first or _AUTHOR_FIRST.match(line.text)):
        return False
    sample = lines[index : index + SAMPLE]
    if not _cites(sample) or sum(bool(_INITIAL.search(entry.text)) for entry in sample) < 2:
        return False
    if not first:
        entries = sum(bool(_AUTHOR_FIRST.match(entry.text)) for entry in sample)
        return entries >= SAMPLE // 3 and body.leaves_gap(lines[index - 1], line)
    # Footnotes and affiliations count from 1 too, but without brackets and not for long.
    wanted = 2 if first[1] else 5
    number = 2
    for entry in lines[index + 1 : index + wanted * SAMPLE // 2]:
        number += bool(re.match(rf"{re.escape(first[1])}{number}(?!\d|\.\d)", entry.text))
    return number > wanted and bool(first[1] or (_INITIAL.search(line.text) and line.page > 0))
