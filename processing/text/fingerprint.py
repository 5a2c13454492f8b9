"""A text's MinHash: the more two texts share, the more of its values agree."""

import operator
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rensa import RMinHash

# Stored keys depend on these three and on rensa's algorithm.
SHINGLE = 4  # words
VALUES = 128
SEED = 1

FEWEST_WORDS = 100  # a shorter text is a teaser, too slight to tell a copy from a look-alike

_PLACES = [place << 32 for place in range(VALUES)]
_LOWEST_BITS = int("1" * VALUES, 16)


def shingles(words: Sequence[str]) -> Iterator[str]:
    """Every run of a few words, in order."""
    return map(" ".join, zip(*(words[start:] for start in range(SHINGLE)), strict=False))


@dataclass(frozen=True, slots=True)
class Fingerprint:
    keys: list[int]  # each value with its place
    sketch: bytes  # four bits of each value: enough to estimate likeness without the text
    length: int

    @classmethod
    def of(cls, spaced_words: str) -> Self | None:
        words = spaced_words.split()
        if len(words) < FEWEST_WORDS:
            return None
        minhash = RMinHash(VALUES, SEED)
        minhash.update(list(shingles(words)))
        values = minhash.digest()
        last_digits = struct.pack(f">{VALUES}I", *values).hex()[7::8]
        return cls(list(map(operator.or_, _PLACES, values)), bytes.fromhex(last_digits), len(words))

    def likeness(self, sketch: bytes) -> float:
        """The share of values that agree."""
        differing = int.from_bytes(self.sketch) ^ int.from_bytes(sketch)
        differing |= differing >> 2
        differing |= differing >> 1
        return 1 - (differing & _LOWEST_BITS).bit_count() / VALUES
