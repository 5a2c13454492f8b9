"""An entry's words as PostgreSQL's index holds them."""

import zlib
from itertools import pairwise

LONGEST_LEXEME = 200  # characters; PostgreSQL refuses one of 2 KB
MOST_BYTES = 1_000_000  # and a tsvector of 1 MB
TOO_MANY = "_all"  # stands for more words than fit, so that every search reads the entry

# Short words are in nearly every text, so only their pairs can narrow down a phrase. Pairs share
# a limited stock of lexemes, because what a GIN index is slow at is a lexeme that it has not met.
SHORT_WORD = 4  # characters
PAIR_LEXEMES = 16_384


def lexemes(spaced_words: str) -> str:
    words = spaced_words.split()
    pairs = {
        zlib.crc32(f"{one} {other}".encode()) % PAIR_LEXEMES
        for one, other in pairwise(words)
        if len(one) <= SHORT_WORD and len(other) <= SHORT_WORD
    }
    distinct = [
        *map("_{:x}".format, pairs),
        *(word[:LONGEST_LEXEME] for word in dict.fromkeys(words)),
    ]
    spaced = " ".join(distinct)
    return spaced if len(spaced.encode()) <= MOST_BYTES else TOO_MANY
