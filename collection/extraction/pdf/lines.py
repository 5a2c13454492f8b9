"""Lines of type: what each says, how it is set and where it stands."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

CAPITALS_SHARE = 0.8  # a line in capitals may still hold a symbol such as "MoTe"
SAMPLE_PAGES = 12  # later pages are often references and listings, in other type
PARAGRAPH_GAP = 1.25  # times the body's line spacing
LARGER = 1.05  # times the body's size

SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]\d]{0,3}$")
_SMALL_CAPITALS = re.compile(r"CSC|Caps|SFCC|SC$")


class Face(NamedTuple):
    font: str
    size: float


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    face: Face


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    spans: tuple[Span, ...]
    face: Face  # that of most of its letters
    page: int
    x: float
    y: float
    in_figure: bool = False

    def drop_from(self, above: Self) -> float:
        """The distance between baselines; infinite at the top of a column."""
        drop = above.y - self.y
        return drop if self.page == above.page and drop > 0 else math.inf


@dataclass(frozen=True, slots=True)
class BodyType:
    """How a document sets its running text, which headings stand out against."""

    face: Face
    spacing: float
    line_length: int

    @classmethod
    def of(cls, lines: Sequence[Line]) -> Self:
        sample = [line for line in lines if line.page < SAMPLE_PAGES and not line.in_figure]
        sample = sample or list(lines)
        faces: Counter[Face] = Counter()
        for line in sample:
            faces[line.face] += len(line.text)
        face = faces.most_common(1)[0][0]
        drops: Counter[float] = Counter()
        for above, line in pairwise(sample):
            if above.face == line.face == face and (drop := line.drop_from(above)) < math.inf:
                drops[round(drop, 1)] += len(above.text)
        lengths = sorted(len(line.text) for line in sample if line.face == face)
        spacing = max(drops, key=drops.__getitem__, default=face.size)
        return cls(face, spacing, line_length=lengths[len(lengths) * 3 // 4])

    def is_smaller_than(self, face: Face) -> bool:
        return face.size > LARGER * self.face.size

    def leaves_gap(self, above: Line, line: Line) -> bool:
        return line.drop_from(above) > PARAGRAPH_GAP * self.spacing


def main_face(spans: Sequence[Span]) -> Face:
    """The font with the most letters, at its largest size: small capitals come in two."""
    if len(spans) == 1:
        return spans[0].face
    letters: Counter[str] = Counter()
    for span in spans:
        letters[span.face.font] += sum(map(str.isalpha, span.text))
    font = max(letters, key=letters.__getitem__)
    return max(span.face for span in spans if span.face.font == font)


def in_capitals(spans: Iterable[Span], font: str) -> bool:
    if _SMALL_CAPITALS.search(font):
        return True
    text = "".join(span.text for span in spans if span.face.font == font)
    return sum(map(str.isupper, text)) > max(2, CAPITALS_SHARE * sum(map(str.isalpha, text)))
