"""Reads what someone typed. Nothing is an error."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from processing.search.words import spaced_words

MOST_WORDS = 100
SHORTEST_PREFIX = 3  # a shorter one stands for too much of the index
TITLE_MARK = "^"  # an entry holds its title's words a second time, each behind this mark
BREAK = "|"  # a word in every entry, which keeps a phrase from running across its parts

_QUOTES = '"“”„«»「」＂'
_TERM = re.compile(
    rf"(?:(?P<minus>(?<!\S)-(?!-))|\+)?"
    rf"(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]|(?P<word>[^\s{_QUOTES}]+))"
)


@dataclass(frozen=True, slots=True)
class Term:
    """Words that must stand together."""

    words: tuple[str, ...]
    is_prefix: bool = False

    @property
    def needle(self) -> str:
        """The term as it stands in an entry's words."""
        return f" {' '.join(self.words)}{'' if self.is_prefix else ' '}"

    def in_title(self) -> Self:
        return replace(self, words=tuple(TITLE_MARK + word for word in self.words))


@dataclass(frozen=True, slots=True)
class Query:
    wanted: tuple[Term, ...]
    unwanted: tuple[Term, ...]

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    @property
    def required(self) -> tuple[Term, ...]:
        """The wanted terms, or one that every entry has: an index cannot only exclude."""
        return self.wanted or (Term((BREAK,)),)

    def in_title(self) -> Self:
        return replace(self, wanted=tuple(term.in_title() for term in self.wanted))


# Gives the ids of so many of the entries that match, newest first.
Newest = Callable[[Query, int], list[int]]


def parse(typed: str) -> Query:
    wanted: list[Term] = []
    unwanted: list[Term] = []
    room = MOST_WORDS
    for found in _TERM.finditer(typed):
        text = found["word"] or found["phrase"]
        words = tuple(spaced_words(text).split()[:room])
        terms = unwanted if found["minus"] else wanted
        if words:
            term = Term(words, text.endswith("*") and len(words[-1]) >= SHORTEST_PREFIX)
            if term not in terms:
                terms.append(term)
                room -= len(words)
        if not room:
            break
    return Query(tuple(wanted), tuple(unwanted))
