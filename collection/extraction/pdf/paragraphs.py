"""Gather lines into paragraphs, in the order that a reader would take them."""

import re
from collections.abc import Sequence

from collection.extraction.pdf import names
from collection.extraction.pdf.lines import SENTENCE_END, BodyType, Line

SHORT_LINE = 0.7  # of a full line
INDENT = 4  # points
NARROWEST_COLUMN = 100  # points
SIZE_CHANGE = 0.08

_LIST_ITEM = re.compile(r"[•◦▪‣●]|\[\d{1,3}\] [A-Z]|\(?\d{1,3}[.)] [A-Z]")

type Paragraph = list[Line]


def paragraphs(lines: Sequence[Line], body: BodyType) -> list[Paragraph]:
    found: list[Paragraph] = []
    for index, line in enumerate(lines):
        if index == 0 or _opens_paragraph(lines, index, body):
            found.append([])
        found[-1].append(line)
    return _rejoined(found, body)


def _opens_paragraph(lines: Sequence[Line], index: int, body: BodyType) -> bool:
    above, line = lines[index - 1], lines[index]
    if above.in_figure or line.in_figure:
        return above.in_figure != line.in_figure
    same_column = line.page == above.page and line.y < above.y
    has_gap = body.leaves_gap(above, line)
    resized = abs(line.face.size - above.face.size) > SIZE_CHANGE * above.face.size
    ends_sentence = SENTENCE_END.search(above.text)
    if line.text[0].islower():
        return has_gap and bool(ends_sentence or (resized and not _stops_short(line, body)))
    if has_gap and (same_column or resized or names.LABEL.match(line.text)):
        return True
    is_item, stops_short = bool(_LIST_ITEM.match(line.text)), _stops_short(above, body)
    if not ends_sentence:
        return is_item and stops_short
    neighbour = above if same_column else lines[min(index + 1, len(lines) - 1)]
    return is_item or stops_short or abs(line.x - neighbour.x) > INDENT


def _stops_short(line: Line, body: BodyType) -> bool:
    return len(line.text) < SHORT_LINE * body.line_length


def _rejoined(found: list[Paragraph], body: BodyType) -> list[Paragraph]:
    """Finish a sentence before the footnotes, figures and tables that break into it."""
    rejoined: list[Paragraph] = []
    broken: Paragraph | None = None
    for paragraph in found:
        first = paragraph[0]
        is_text = first.face == body.face and not (first.in_figure or names.LABEL.match(first.text))
        if is_text and broken and first.text[0].islower() and _in_later_column(first, broken[-1]):
            broken += paragraph
            paragraph = broken
        else:
            rejoined.append(paragraph)
        if is_text:
            last = paragraph[-1]
            is_finished = SENTENCE_END.search(last.text) or _stops_short(last, body)
            broken = None if is_finished else paragraph
        elif first.face.size == body.face.size and not names.LABEL.match(first.text):
            broken = None  # a formula, which is part of the sentence
    return rejoined


def _in_later_column(line: Line, earlier: Line) -> bool:
    return line.page > earlier.page or line.x > earlier.x + NARROWEST_COLUMN
