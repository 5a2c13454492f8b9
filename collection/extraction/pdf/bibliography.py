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
_FIRST_ENTRY = re.compile(r"(\[?)1[\].]? ?[^\W\da-z]")
_AUTHOR_FIRST = re.compile(r"[A-Z][\w'’-]+, [A-Z]\.")


def find_bibliography(
    lines: Sequence[Line], candidates: Sequence[Heading], body: BodyType
) -> tuple[int, int]:
    """The lines where its heading starts and ends; both `len(lines)` when there is none."""
    heading = _heading(lines, candidates)
    for index in range(1, heading.start if heading else len(lines)):
        if lines[index].in_figure or (heading and lines[index].page == 0):
            continue
        # A letter's own entries may come before the headed ones of its supplement.
        if _opens_numbered_entries(lines, index) or (
            not heading and _opens_author_entries(lines, index, body)
        ):
            return index, index
    return (heading.start, heading.end) if heading else (len(lines), len(lines))


def _heading(lines: Sequence[Line], candidates: Sequence[Heading]) -> Heading | None:
    """The word also stands in tables of contents, and over a column of a table."""
    introduction = next((h.start for h in candidates if h.is_introduction and h.set_apart), 0)
    return max(
        (h for h in candidates if h.is_called(names.REFERENCES) and h.start >= introduction),
        key=lambda h: (_cites(lines[h.end : h.end + SAMPLE]), h.set_apart, h.face.size),
        default=None,
    )


def _cites(lines: Sequence[Line]) -> bool:
    return sum(bool(_YEAR.search(line.text)) for line in lines) >= MIN_YEARS


def _opens_numbered_entries(lines: Sequence[Line], index: int) -> bool:
    """Physics journals print the entries under a rule, with no heading."""
    if not (first := _FIRST_ENTRY.match(lines[index].text)):
        return False
    sample, bracket = lines[index : index + SAMPLE], first[1]
    if not _cites(sample) or sum(bool(_INITIAL.search(line.text)) for line in sample) < 2:
        return False
    # Footnotes and affiliations count from 1 too, but without brackets and not for long.
    if not bracket and not (lines[index].page and _INITIAL.search(lines[index].text)):
        return False
    wanted, count = 2 if bracket else 5, 1
    for line in lines[index + 1 : index + wanted * SAMPLE // 2]:
        count += bool(re.match(rf"{re.escape(bracket)}{count + 1}(?!\d|\.\d)", line.text))
    return count >= wanted


def _opens_author_entries(lines: Sequence[Line], index: int, body: BodyType) -> bool:
    if not (
        _AUTHOR_FIRST.match(lines[index].text) and body.leaves_gap(lines[index - 1], lines[index])
    ):
        return False
    sample = lines[index : index + SAMPLE]
    entries = sum(bool(_AUTHOR_FIRST.match(line.text)) for line in sample)
    return entries >= SAMPLE // 3 and _cites(sample)
