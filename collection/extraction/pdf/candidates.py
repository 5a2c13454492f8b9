"""Every place that could be a heading, on its own lines or run in to a paragraph."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from collection.extraction.pdf import names
from collection.extraction.pdf.characters import clean
from collection.extraction.pdf.lines import (
    SENTENCE_END,
    BodyType,
    Face,
    Line,
    Span,
    in_capitals,
    main_face,
)
from collection.extraction.pdf.prose import Prose

MAX_LINES = 3
MAX_LENGTH = 180
MAX_PLAIN_LENGTH = 70  # of a heading set just like the body
WRAP_SPACING = 1.45  # times the heading's size
SMALLEST = 0.74  # times the body's size

_RUNNING_TEXT = re.compile(r"^\s*(?:[.:]|[—–]|-\s)|[a-z]{2}")
_RUN_IN_MARKS = " .:—–-−"
_DOT_LEADER = re.compile(r"(?:\. ?){4}")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    end: int  # the first line after it
    text: str
    number: names.Number
    title: str  # without the number
    face: Face
    faces: frozenset[Face]  # with those of any formula or code in it
    capitals: bool
    set_apart: bool  # from the text above
    run_in: bool = False
    mark: str = ""  # the punctuation that ends a run-in heading
    rest: str = ""  # the paragraph's words on a run-in heading's last line

    def is_plain(self, body: BodyType) -> bool:
        return self.face == body.face and not self.capitals

    def is_set_like(self, other: "Heading") -> bool:
        alike = self.face == other.face and self.run_in == other.run_in
        return alike and (self.capitals or not other.capitals)


def find_candidates(lines: Sequence[Line], body: BodyType, prose: Prose) -> Iterator[Heading]:
    taken = 0
    for index, line in enumerate(lines):
        if line.in_figure or index < taken or not _WORD.search(line.text):
            continue
        heading = _run_in(lines, index, body, prose) or _displayed(lines, index, body, prose)
        if heading and _reads_like_heading(heading, body):
            taken = heading.end
            yield heading


def _reads_like_heading(heading: Heading, body: BodyType) -> bool:
    if len(heading.text) > MAX_LENGTH or heading.face.size < SMALLEST * body.face.size:
        return False
    if heading.is_plain(body) and (
        len(heading.text) > MAX_PLAIN_LENGTH or heading.title[0].islower()
    ):
        return False
    if heading.text[0].islower() or _DOT_LEADER.search(heading.text):
        return False
    return heading.text[0] not in "([•" and not names.LABEL.match(heading.text)


def _displayed(lines: Sequence[Line], start: int, body: BodyType, prose: Prose) -> Heading:
    first = lines[start]
    capitals = in_capitals(first.spans, first.face.font)
    end = start + 1
    if first.face != body.face or capitals:
        while end < min(len(lines), start + MAX_LINES) and _wraps(lines, start, end, body):
            end += 1
    text = prose.join([line.text for line in lines[start:end]])
    number, title = names.split_number(text)
    faces = frozenset(span.face for span in first.spans)
    apart = start == 0 or body.leaves_gap(lines[start - 1], first) or lines[start - 1].in_figure
    return Heading(start, end, text, number, title, first.face, faces, capitals, apart)


def _wraps(lines: Sequence[Line], start: int, index: int, body: BodyType) -> bool:
    """Whether the line at `index` carries on the heading that opens at `start`."""
    first, line = lines[start], lines[index]
    spacing = max(WRAP_SPACING * first.face.size, 1.1 * body.spacing)
    if line.drop_from(lines[index - 1]) > spacing or names.REFERENCES.fullmatch(first.text):
        return False
    number, _ = names.split_number(line.text)
    if number.kind and not line.text.startswith("A "):
        return False
    if in_capitals(first.spans, first.face.font) and line.face.font == first.face.font:
        return in_capitals(line.spans, first.face.font)  # small capitals vary in size
    if line.face == body.face or any(
        span.face == body.face and _WORD.search(span.text) for span in line.spans
    ):
        return False
    return any(span.face == first.face for span in line.spans)


def _run_in(lines: Sequence[Line], start: int, body: BodyType, prose: Prose) -> Heading | None:
    """Words in another font that open a paragraph, such as "Model.—We consider"."""
    lead: list[Span] = []
    texts: list[str] = []
    for index in range(start, min(len(lines), start + 2)):
        line = lines[index]
        if index > start and line.drop_from(lines[start]) > 1.2 * body.spacing:
            return None
        cut = _where_body_resumes(line, body, opening=index == start)
        lead += line.spans[:cut]
        texts.append(clean("".join(span.text for span in line.spans[:cut])))
        if cut < len(line.spans):
            break
    else:
        return None
    rest = clean("".join(span.text for span in line.spans[cut:]))
    whole = prose.join([text for text in texts if text])
    text, after = whole.rstrip(_RUN_IN_MARKS), rest.lstrip(_RUN_IN_MARKS)
    mark = (whole[len(text) :] + rest[: len(rest) - len(after)]).replace(" ", "")
    if not _WORD.search(text) or (face := main_face(lead)).font == body.face.font:
        return None
    if not (mark or (cut and after[:1].isupper())) or (mark == "." and not after):
        return None
    above = lines[start - 1]
    apart = start == 0 or body.leaves_gap(above, lines[start]) or SENTENCE_END.search(above.text)
    number, title = names.split_number(text)
    capitals = in_capitals(lead, face.font)
    looks = face, frozenset([face]), capitals, bool(apart)
    return Heading(start, index + 1, text, number, title, *looks, True, mark, after)


def _where_body_resumes(line: Line, body: BodyType, *, opening: bool) -> int:
    for position, span in enumerate(line.spans):
        is_number = opening and position == 0 and len(span.text.strip()) <= len("VIII.")
        if span.face == body.face and _RUNNING_TEXT.search(span.text) and not is_number:
            return position
    return len(line.spans)
