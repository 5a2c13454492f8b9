"""What storing has to work out from a text. It needs no database, so any process can do it."""

import zlib
from dataclasses import dataclass
from itertools import pairwise

from processing.text.cleaning import storable
from processing.text.fingerprint import Fingerprint
from processing.text.words import spaced_words

LONGEST_CONTENT = 1_000_000
LONGEST_LEXEME = 200  # characters; PostgreSQL refuses one of 2 KB
SHORT_WORD = 4  # characters


@dataclass(frozen=True, slots=True)
class Prepared:
    checksum: int  # of the content as it was given
    is_clean: bool  # whether it can be stored as it is
    words: str
    fingerprint: Fingerprint | None
    lexemes: str | None

    def fits(self, content: str) -> bool:
        return self.checksum == _checksum(content)


def prepare(content: str, *, with_lexemes: bool = False) -> Prepared:
    """Only PostgreSQL needs lexemes."""
    stored = storable_content(content)
    words = spaced_words(stored)
    found = lexemes(words) if with_lexemes else None
    return Prepared(_checksum(content), stored == content, words, Fingerprint.of(words), found)


def storable_content(content: str) -> str:
    return storable(content[:LONGEST_CONTENT])


def lexemes(spaced: str) -> str:
    """The different words, and each pair of short ones that stand side by side.

    Short words are in nearly every text, so only their pairs can narrow down a phrase.
    """
    words = spaced.split()
    pairs = [
        f"{one}_{other}"
        for one, other in pairwise(words)
        if len(one) <= SHORT_WORD and len(other) <= SHORT_WORD
    ]
    distinct = dict.fromkeys(words + pairs)
    if max(map(len, distinct), default=0) > LONGEST_LEXEME:
        return " ".join(word[:LONGEST_LEXEME] for word in distinct)
    return " ".join(distinct)


def _checksum(content: str) -> int:
    return zlib.crc32(content.encode(errors="surrogatepass"))
