"""Finds what each of two texts has that the other lacks, in time that grows with their length."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from processing.models import Article
from processing.search.words import spaced_words
from processing.stories.fingerprint import SHINGLE, shingles

ANCHOR = 3  # the words on either side of a difference that say where it stands
EDGE = 12  # so few words from an end, such as a byline's, still count as the end

# Shingles that the other text lacks, with any chance agreement of a few words between them.
_UNSHARED = re.compile(rb"\0+(?:\x01{1,2}\0+)*")


class Text:
    def __init__(self, article: Article, words: str) -> None:
        self.article = article
        self.spaced_words = words

    @cached_property
    def words(self) -> list[str]:
        return self.spaced_words.split()

    @cached_property
    def title(self) -> list[str]:
        return spaced_words(self.article.title).split()

    @cached_property
    def publisher(self) -> tuple[int, list[str]]:
        """The source, and the host in the address."""
        return self.article.origin_id, self.article.url.split("/")[2:3]

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.words)

    @cached_property
    def shingles(self) -> list[str]:
        return list(shingles(self.words))

    @cached_property
    def shingle_set(self) -> set[str]:
        return set(self.shingles)


@dataclass(frozen=True, slots=True, eq=False)
class Difference:
    """A run of words that the other text does not have."""

    words: Sequence[str]
    before: tuple[str, ...]
    after: tuple[str, ...]
    is_at_edge: bool

    @classmethod
    def between(cls, words: Sequence[str], start: int, end: int) -> Self:
        before, after = words[max(0, start - ANCHOR) : start], words[end : end + ANCHOR]
        is_at_edge = start <= EDGE or end >= len(words) - EDGE
        return cls(words[start:end], tuple(before), tuple(after), is_at_edge)


def own_parts(text: Text, other: Text) -> list[Difference]:
    shared = bytes(map(other.shingle_set.__contains__, text.shingles))
    parts = []
    for run in _UNSHARED.finditer(shared):
        # A shared shingle vouches for all of its words, which reach into the run.
        start = run.start() + SHINGLE - 1 if run.start() else 0
        end = run.end() if run.end() < len(shared) else len(text.words)
        if start < end:
            parts.append(Difference.between(text.words, start, end))
    return parts


def replacements(
    ours: Sequence[Difference], theirs: Sequence[Difference]
) -> Iterator[tuple[Difference, Difference]]:
    """The pairs that stand in the same place."""
    by_both = {(part.before, part.after): part for part in theirs}
    by_before = {part.before: part for part in theirs}
    by_after = {part.after: part for part in theirs}
    for part in ours:
        if counterpart := (
            by_both.get((part.before, part.after))
            or by_before.get(part.before)
            or by_after.get(part.after)
        ):
            yield part, counterpart
