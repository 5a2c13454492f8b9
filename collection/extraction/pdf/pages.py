"""Turn what pypdf sees on each page into lines."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from pypdf import PageObject
from pypdf.generic import ByteStringObject, DictionaryObject, FloatObject

from collection.extraction.pdf.characters import clean
from collection.extraction.pdf.lines import Face, Line, Span, main_face

WIDEST_KERN = 60  # thousandths of an em; a wider move may be a space between words
SURE_SPACE = 240
WRAPPED_PAGES_SHARE = 0.8  # with this much text in embedded drawings, they are the pages

type Matrix = Sequence[float]


def read_lines(pages: Iterable[PageObject]) -> list[Line]:
    lines: list[Line] = []
    for number, page in enumerate(pages):
        _drop_wordless_drawings(page)
        listener = _Listener(number)
        page.extract_text(
            visitor_operand_before=listener.before,
            visitor_operand_after=listener.after,
            visitor_text=listener.text,
        )
        listener.end_line()
        lines += listener.lines
    embedded = sum(len(line.text) for line in lines if line.in_figure)
    if embedded > WRAPPED_PAGES_SHARE * sum(len(line.text) for line in lines):
        return [replace(line, in_figure=False) for line in lines]
    return lines


class _Listener:
    """Gathers one page's lines from pypdf's callbacks."""

    def __init__(self, page: int) -> None:
        self.lines: list[Line] = []
        self._page = page
        self._spans: list[Span] = []
        self._x = self._y = 0.0
        self._drawings_open = 0
        self._in_figure = False

    def before(self, operator: bytes, operands: list[Any], *_: Matrix) -> None:
        if operator == b"TJ" and operands and isinstance(operands[0], list):
            operands[0][:] = _whole_words(operands[0])
        elif operator == b"Do":
            self._drawings_open += 1

    def after(self, operator: bytes, *_: object) -> None:
        if operator == b"Do":
            self._drawings_open -= 1
            self.end_line()

    def text(
        self, text: str, cm: Matrix, tm: Matrix, font: DictionaryObject | None, size: float
    ) -> None:
        if not text:
            return
        size *= math.hypot(tm[2] * cm[0] + tm[3] * cm[2], tm[2] * cm[1] + tm[3] * cm[3])
        face = Face(_font_name(font), round(abs(size), 1))
        for index, part in enumerate(text.split("\n")):
            if index:
                self.end_line()
            if part.strip():
                if not self._spans:
                    self._x = tm[4] * cm[0] + tm[5] * cm[2] + cm[4]
                    self._y = tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
                    self._in_figure = self._drawings_open > 0
                self._spans.append(Span(part, face))
            elif part and self._spans:
                self._spans[-1] = replace(self._spans[-1], text=f"{self._spans[-1].text} ")

    def end_line(self) -> None:
        spans, self._spans = tuple(self._spans), []
        if text := clean("".join(span.text for span in spans)):
            place = self._page, self._x, self._y
            self.lines.append(Line(text, spans, main_face(spans), *place, self._in_figure))


def _font_name(font: DictionaryObject | None) -> str:
    """The name without its subset's prefix. Bitmap fonts have none, only an identity."""
    if font is None:
        return ""
    if "/BaseFont" in font:
        return str(font["/BaseFont"]).lstrip("/").rpartition("+")[2]
    return str(getattr(font.indirect_reference, "idnum", ""))


def _drop_wordless_drawings(page: PageObject) -> None:
    """Once it has a listener, pypdf parses every stroke of a plot, which can take seconds."""
    with suppress(Exception):  # a damaged figure is pypdf's to skip, and must not cost the text
        drawings = cast(Any, page["/Resources"])["/XObject"]
        for name in list(drawings):
            if drawings[name]["/Subtype"] == "/Form":
                strokes = drawings[name].get_data()
                if b"BT" not in strokes and b"Do" not in strokes:
                    del drawings[name]


def _whole_words(pieces: list[Any]) -> list[Any]:
    """Join the pieces of kerned words, since pypdf's cost is per piece.

    The kerning moves to where it cannot read as a space, so the line keeps its width.
    """
    joined: list[Any] = []
    kerning, last_gap = 0.0, None
    for piece in pieces:
        if isinstance(piece, bytes):
            if joined and isinstance(joined[-1], bytes):
                piece = ByteStringObject(joined.pop() + piece)
            joined.append(piece)
        elif not isinstance(piece, int | float):
            return pieces
        elif piece > -WIDEST_KERN:
            kerning += piece
        else:
            last_gap = len(joined) if piece < -SURE_SPACE else last_gap
            joined.append(piece)
    if kerning > -WIDEST_KERN:
        return [*joined, FloatObject(kerning)]
    if last_gap is None:
        return pieces
    joined[last_gap] = FloatObject(joined[last_gap] + kerning)
    return joined
