"""Join lines, telling a real hyphen from one that only divides a word."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

SOFT_HYPHEN = "\N{SOFT HYPHEN}"
SHORTEST_PART = 3  # of a compound; shorter words are too often syllables as well
HYPHENATED_PREFIXES = {"non", "quasi", "self", "well"}
SOLID_PREFIXES = {"any", "every", "for", "how", "out", "over", "some", "there", "under", "with"}

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Spelling:
    """How a document spells its words where no line's end divides them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._uses: Counter[str] = Counter()
        divided = False
        for line in lines:
            words = _WORD.findall(line.lower())[1 if divided else 0 :]
            divided = line.endswith("-")
            self._uses.update(words[:-1] if divided else words)
        for parts in [word.split("-") for word in self._uses if "-" in word]:
            self._uses.update([*parts, *map("-".join, pairwise(parts))])

    def join(self, lines: Sequence[str]) -> str:
        ended = [self._ended(line, after) for line, after in pairwise(lines)]
        return "".join([*ended, *lines[-1:]]).replace(SOFT_HYPHEN, "")

    def _ended(self, line: str, after: str) -> str:
        """The line with the ending that joins it to the next."""
        if not line.endswith(("-", "–", "—", SOFT_HYPHEN)) or line[-2:-1] in ("", " "):
            return f"{line} "
        start, end = _WORD.findall(line.rpartition(" ")[2]), _WORD.match(after)
        if not (line[-1] == "-" and line[-2].isalpha() and start and end):
            return line
        if after.startswith(("and ", "or ")) and not self._count(start[-1] + end[0]):
            return f"{line} "  # "short- and long-term"
        return line if self._is_compound(start[-1], end[0]) else line[:-1]

    def _is_compound(self, start: str, end: str) -> bool:
        left, right = start.rpartition("-")[2], end.partition("-")[0]
        solid, hyphenated = self._count(left + right), self._count(f"{left}-{right}")
        if solid or hyphenated:
            return hyphenated > solid
        if len(left) == 1 or left.isupper() != right.isupper() or right.istitle():
            return True
        if left.lower() in HYPHENATED_PREFIXES | SOLID_PREFIXES:
            return left.lower() in HYPHENATED_PREFIXES
        if "-" in start + end:  # typesetters divide a compound at its hyphens
            return True
        return all(len(part) >= SHORTEST_PART and self._count(part) for part in (left, right))

    def _count(self, word: str) -> int:
        return self._uses[word.lower()]
