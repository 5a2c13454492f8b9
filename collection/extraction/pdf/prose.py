"""Join lines into paragraphs, and words that a line's end divided."""

import re
from collections import Counter
from collections.abc import Sequence

from collection.extraction.pdf.lines import SENTENCE_END, BodyType, Line

SHORT_LINE = 0.7  # of a full line
INDENT = 4  # points
SIZE_CHANGE = 0.08
SHORTEST_COMPOUND_PART = 3
HYPHENATED_PREFIXES = {"non", "quasi", "self", "well"}

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LIST_ITEM = re.compile(r"[•◦▪‣●]|\[\d{1,3}\] [A-Z]|\(?\d{1,3}[.)] [A-Z]")


class Prose:
    """Sets lines as text. The document's own spelling tells real hyphens from line breaks."""

    def __init__(self, lines: Sequence[Line], body: BodyType) -> None:
        self._body = body
        self._spellings: Counter[str] = Counter()
        divided = False
        for line in lines:
            words = _WORD.findall(line.text.lower())[divided:]
            divided = line.text.endswith("-")
            self._spellings.update(words[:-1] if divided else words)
        for compound in [word for word in self._spellings if "-" in word]:
            parts = compound.split("-")
            self._spellings.update([*parts, *map("-".join, zip(parts, parts[1:], strict=False))])

    def paragraphs(self, lines: Sequence[Line]) -> str:
        paragraphs: list[list[str]] = []
        for index, line in enumerate(lines):
            if index == 0 or self._opens_paragraph(lines, index):
                paragraphs.append([])
            paragraphs[-1].append(line.text)
        return "\n\n".join(map(self.join, paragraphs))

    def join(self, texts: Sequence[str]) -> str:
        ended = [self._ended(text, after) for text, after in zip(texts, texts[1:], strict=False)]
        return "".join([*ended, *texts[-1:]]).replace("\N{SOFT HYPHEN}", "")

    def _opens_paragraph(self, lines: Sequence[Line], index: int) -> bool:
        above, line = lines[index - 1], lines[index]
        if above.in_figure or line.in_figure:
            return above.in_figure != line.in_figure
        if line.text[0].islower():
            return False
        same_column = line.page == above.page and line.y < above.y
        if same_column and self._body.leaves_gap(above, line):
            return True
        if abs(line.face.size - above.face.size) > SIZE_CHANGE * above.face.size:
            return not same_column or line.drop_from(above) > self._body.spacing
        stops_short = len(above.text) < SHORT_LINE * self._body.line_length
        if not SENTENCE_END.search(above.text):
            return stops_short and bool(_LIST_ITEM.match(line.text))
        neighbour = above if same_column else lines[min(index + 1, len(lines) - 1)]
        return (
            stops_short or abs(line.x - neighbour.x) > INDENT or bool(_LIST_ITEM.match(line.text))
        )

    def _ended(self, text: str, after: str) -> str:
        """`text` with the ending that joins it to the next line."""
        if not text.endswith(("-", "–", "—", "\N{SOFT HYPHEN}")) or text[-2:-1] in ("", " "):
            return f"{text} "
        last_word = text.rpartition(" ")[2]
        start, end = _WORD.findall(last_word), _WORD.match(after)
        if not (text[-1] == "-" and text[-2].isalpha() and start and end):
            return text
        if end[0] in ("and", "or") and not self._count(start[-1] + end[0]):
            return f"{text} " if self._count(start[-1]) else text[:-1]  # "short- and long-term"
        return text if self._is_compound(start[-1], end[0]) else text[:-1]

    def _is_compound(self, start: str, end: str) -> bool:
        left, right = start.rpartition("-")[2], end.partition("-")[0]
        solid, hyphenated = self._count(left + right), self._count(f"{left}-{right}")
        if solid or hyphenated:
            return hyphenated > solid
        if len(left) == 1 or left.isupper() != right.isupper() or right.istitle():
            return True
        return left.lower() in HYPHENATED_PREFIXES or all(
            len(part) >= SHORTEST_COMPOUND_PART and self._count(part) for part in (left, right)
        )

    def _count(self, word: str) -> int:
        return self._spellings[word.lower()]
