"""Every place that could be a heading, on its own lines or run in to a paragraph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from collection.extraction.pdf import names
from collection.extraction.pdf.characters import clean
from collection.extraction.pdf.hyphens import Spelling
from collection.extraction.pdf.lines import (
    SENTENCE_END,
    BodyType,
    Face,
    Line,
    Span,
    in_capitals,
    main_face,
)

MAX_LINES = 3
MAX_LENGTH = 180
MAX_PLAIN_LENGTH = 70  # of a heading set just like the body
WRAP_SPACING = 1.45  # times the heading's size
FULL_LINE = 0.75  # of the body's line length
SUPERSCRIPT = 0.85  # times the size of its line, at most
SAME_SPACING = 1.15  # times the body's line spacing, at most
SMALLEST = 0.74  # times the body's size

_RUNNING_TEXT = re.compile(r"^\s*(?:[.:]|[—–]|-\s)|[a-z]{2}")
_DASHES = "—–-−"
_RUN_IN_MARKS = f" .:{_DASHES}"
_DOT_LEADER = re.compile(r"(?:\. ?){4}")
_PAGE_REFERENCE = re.compile(r" \d{1,3}$")
_BARE_NUMBER = re.compile(r"\s*(?:\d{1,2}|[IVX]{1,5})\.?\s*")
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

    def is_called(self, name: re.Pattern[str]) -> bool:
        return bool(name.fullmatch(self.title.rstrip(".:")))

    @property
    def ends_in_dash(self) -> bool:
        return self.mark.endswith(tuple(_DASHES))

    @property
    def is_introduction(self) -> bool:
        return names.letters(self.title).startswith("introduction")

    @property
    def is_top_level(self) -> bool:
        return self.number.kind != "nested" and not names.FRONT_MATTER.match(self.text)


def find_candidates(lines: Sequence[Line], body: BodyType, spelling: Spelling) -> list[Heading]:
    found: list[Heading] = []
    for index, line in enumerate(lines):
        if line.in_figure or (found and index < found[-1].end) or not _WORD.search(line.text):
            continue
        if line.text[0].islower() or _opens_with_footnote_mark(line):
            continue
        heading = _run_in(lines, index, body, spelling) or _displayed(lines, index, body, spelling)
        if _reads_like_heading(heading, body):
            found.append(heading)
    return _without_contents(found)


def _opens_with_footnote_mark(line: Line) -> bool:
    first = line.spans[0]
    return first.text.strip().isdigit() and first.face.size < SUPERSCRIPT * line.face.size


def _without_contents(headings: list[Heading]) -> list[Heading]:
    """A table of contents gives a page number after a title that comes again later."""
    last = {names.letters(heading.title): heading.start for heading in headings}
    return [
        heading
        for heading in headings
        if not _PAGE_REFERENCE.search(heading.title)
        or last.get(names.letters(_PAGE_REFERENCE.sub("", heading.title)), 0) <= heading.start
    ]


def _reads_like_heading(heading: Heading, body: BodyType) -> bool:
    if len(heading.text) > MAX_LENGTH or heading.face.size < SMALLEST * body.face.size:
        return False
    if heading.is_plain(body) and (
        len(heading.text) > MAX_PLAIN_LENGTH or heading.title[0].islower()
    ):
        return False
    is_other_matter = _DOT_LEADER.search(heading.text) or names.LABEL.match(heading.text)
    return heading.text[0] not in "([•" and not is_other_matter


def _displayed(lines: Sequence[Line], start: int, body: BodyType, spelling: Spelling) -> Heading:
    first = lines[start]
    capitals = in_capitals(first.spans, first.face.font)
    end = start + 1
    if first.face != body.face or capitals:
        while end < min(len(lines), start + MAX_LINES) and _wraps(lines, start, end, body):
            end += 1
    text = spelling.join([line.text for line in lines[start:end]])
    number, title = names.split_number(text)
    faces = frozenset(span.face for span in first.spans)
    apart = start == 0 or body.leaves_gap(lines[start - 1], first) or lines[start - 1].in_figure
    return Heading(start, end, text, number, title, first.face, faces, capitals, apart)


def _wraps(lines: Sequence[Line], start: int, index: int, body: BodyType) -> bool:
    """Whether the line at `index` carries on the heading that opens at `start`."""
    first, line = lines[start], lines[index]
    spacing = max(WRAP_SPACING * first.face.size, SAME_SPACING * body.spacing)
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


def _run_in(
    lines: Sequence[Line], start: int, body: BodyType, spelling: Spelling
) -> Heading | None:
    """Words in another font that open a paragraph, such as "Model.—We consider"."""
    lead: list[Span] = []
    texts: list[str] = []
    for index in range(start, min(len(lines), start + 2)):
        line = lines[index]
        if index > start and line.drop_from(lines[start]) > SAME_SPACING * body.spacing:
            return None
        cut = _where_body_resumes(line, body, opening=index == start)
        lead += line.spans[:cut]
        texts.append(clean("".join(span.text for span in line.spans[:cut])))
        if cut < len(line.spans):
            break
    else:
        return None
    rest = clean("".join(span.text for span in line.spans[cut:]))
    whole = spelling.join([text for text in texts if text])
    text, after = whole.rstrip(_RUN_IN_MARKS), rest.lstrip(_RUN_IN_MARKS)
    mark = (whole[len(text) :] + rest[: len(rest) - len(after)]).replace(" ", "")
    if not _WORD.search(text) or (face := main_face(lead)).font == body.face.font:
        return None
    if not (mark or (cut and after[:1].isupper())) or (mark == "." and not after):
        return None
    if not cut and len(texts[0]) < FULL_LINE * body.line_length:
        return None  # it has its line to itself
    above = lines[start - 1]
    apart = start == 0 or body.leaves_gap(above, lines[start]) or SENTENCE_END.search(above.text)
    number, title = names.split_number(text)
    capitals = in_capitals(lead, face.font)
    looks = face, frozenset([face]), capitals, bool(apart)
    return Heading(start, index + 1, text, number, title, *looks, True, mark, after)


def _where_body_resumes(line: Line, body: BodyType, *, opening: bool) -> int:
    for position, span in enumerate(line.spans):
        is_number = opening and position == 0 and _BARE_NUMBER.fullmatch(span.text)
        if span.face == body.face and _RUNNING_TEXT.search(span.text) and not is_number:
            return position
    return len(line.spans)
