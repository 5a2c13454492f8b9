"""Keyword filters: whole words and phrases, `prefix*` and `-exclusion`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError

from processing.text.scripts import UNSPACED
from processing.text.words import fold

_VOWEL_SIGNS = r"\u0900-\u0963\u0966-\u0dff"  # Indic marks are part of a word, though not of \w
_LETTER = rf"(?:[^\W_{UNSPACED}]|[{_VOWEL_SIGNS}])"
_LETTERS = rf"{_LETTER}+"
_MID_WORD = rf"(?<={_LETTER}){_LETTER}"
_GAP = r"[\s-]+"


@dataclass(frozen=True, slots=True)
class KeywordMatch:
    kept: bool
    matched: tuple[str, ...] = ()
    excluded_by: tuple[str, ...] = ()

    @property
    def reason(self) -> str:
        """Why the text was dropped."""
        if self.excluded_by:
            return f"It is excluded by {', '.join(self.excluded_by)}."
        return "" if self.kept else "It matches none of the keywords."


class KeywordFilter:
    def __init__(self, keywords: Iterable[str]) -> None:
        usable = [keyword.strip() for keyword in keywords if _words(keyword)]
        self.wanted = [keyword for keyword in usable if not keyword.startswith("-")]
        self.unwanted = [keyword for keyword in usable if keyword.startswith("-")]

    def match(self, *texts: str) -> KeywordMatch:
        if not self.wanted and not self.unwanted:
            return KeywordMatch(kept=True)
        folded = fold(" | ".join(texts))  # a phrase must not run from one text into the next
        matched = tuple(word for word in self.wanted if any(_find(word, folded)))
        excluded_by = tuple(word for word in self.unwanted if any(_find(word, folded)))
        return KeywordMatch(
            not excluded_by and bool(matched or not self.wanted), matched, excluded_by
        )

    def split(self, text: str) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is a keyword, for highlighting."""
        if not self.wanted and not self.unwanted:
            return [(text, False)]
        folded, origins = _fold_with_origins(text)
        found = (hit for word in self.wanted + self.unwanted for hit in _find(word, folded))
        pieces, done = [], 0
        for start, end in sorted((origins[first], origins[last]) for first, last in found):
            if end > done:
                pieces += [(text[done:start], False), (text[max(start, done) : end], True)]
                done = end
        return [piece for piece in [*pieces, (text[done:], False)] if piece[0]]


def parse_keywords(text: str) -> list[str]:
    """Keywords as people type them: one a line, or separated by commas or semicolons."""
    typed = (" ".join(part.split()) for part in re.split(r"[\n,;，；、]", text))
    return list(dict.fromkeys(filter(None, typed)))


def validate_keywords(keywords: Any) -> None:
    if not isinstance(keywords, list) or not all(isinstance(word, str) for word in keywords):
        raise ValidationError("Keywords must be a list of words or phrases.")
    for keyword in keywords:
        if not _words(keyword):
            raise ValidationError(f"The keyword “{keyword}” has no word in it.")
        if "*" in "".join(_words(keyword)):
            raise ValidationError(f"In “{keyword}”, * can only stand at the end.")


def _words(keyword: str) -> list[str]:
    bare = fold(keyword).strip().removeprefix("-").strip('"“”* ')
    return [word for word in re.split(_GAP, bare) if word]


def _find(keyword: str, folded: str) -> Iterator[tuple[int, int]]:
    (pattern, is_prefix), position = _pattern(keyword), 0
    mid_word = re.compile(_MID_WORD)  # not on import, which every command would pay for
    while hit := pattern.search(folded, position):
        start, end = hit.span()
        if mid_word.match(folded, start) or (not is_prefix and mid_word.match(folded, end)):
            position = start + 1
            continue
        rest = re.compile(_LETTERS).match(folded, end) if is_prefix else None
        position = rest.end() if rest else end
        yield start, position


@lru_cache(maxsize=4096)
def _pattern(keyword: str) -> tuple[re.Pattern[str], bool]:
    """Without the word boundaries, which would take milliseconds to compile for each keyword."""
    pattern = re.compile(_GAP.join(map(re.escape, _words(keyword))))
    return pattern, keyword.rstrip('"” ').endswith("*")


def _fold_with_origins(text: str) -> tuple[str, list[int] | range]:
    """The folded text, and for each of its positions the one in the original."""
    if text.isascii():
        return text.lower(), range(len(text) + 1)
    folded = [fold(character) for character in text]
    origins = [position for position, piece in enumerate(folded) for _ in piece]
    return "".join(folded), [*origins, len(text)]
