"""Keyword filters: whole words and phrases, `prefix*` and `-exclusion`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError

from processing.text.scripts import UNSPACED
from processing.text.words import fold

_VOWEL_SIGNS = r"\u0900-\u0963\u0966-\u0dff"  # Indic marks are part of a word, though not of \w
_LETTER = rf"(?:[^\W_{UNSPACED}]|[{_VOWEL_SIGNS}])"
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
        for start, end in sorted((origins[hit.start()], origins[hit.end()]) for hit in found):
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


def _find(keyword: str, folded: str) -> Iterable[re.Match[str]]:
    return _pattern(keyword).finditer(folded)


@lru_cache(maxsize=4096)
def _pattern(keyword: str) -> re.Pattern[str]:
    first, *others = words = _words(keyword)
    # Looking behind after the first word, and not before it, lets the search skip ahead.
    pattern = re.escape(first)
    if re.match(_LETTER, first[0]):
        pattern += rf"(?<!{_LETTER}{re.escape(first)})"
    pattern += "".join(_GAP + re.escape(word) for word in others)
    if keyword.rstrip('"” ').endswith("*"):
        return re.compile(rf"{pattern}{_LETTER}*")
    return re.compile(pattern + (rf"(?!{_LETTER})" if re.match(_LETTER, words[-1][-1]) else ""))


def _fold_with_origins(text: str) -> tuple[str, list[int] | range]:
    """The folded text, and for each of its positions the one in the original."""
    if text.isascii():
        return text.lower(), range(len(text) + 1)
    folded = [fold(character) for character in text]
    origins = [position for position, piece in enumerate(folded) for _ in piece]
    return "".join(folded), [*origins, len(text)]
