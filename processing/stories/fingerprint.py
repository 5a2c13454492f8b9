"""A text's MinHash: the more two texts share, the more of its values agree."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rensa import RMinHash

# Stored keys depend on these three and on rensa's algorithm.
SHINGLE = 4  # words
VALUES = 128
SEED = 1

FEWEST_WORDS = 100  # a shorter text is a teaser, too slight to tell a copy from a look-alike
MOST_WORDS = 20_000


def shingles(words: Sequence[bytes]) -> Iterator[bytes]:
    """Every run of a few words, in order."""
    return map(b" ".join, zip(*(words[start:] for start in range(SHINGLE)), strict=False))


@dataclass(frozen=True, slots=True)
class Fingerprint:
    keys: list[int]
    sketch: bytes  # four bits of each value: enough to estimate likeness without the text

    @classmethod
    def of(cls, words: Sequence[bytes]) -> Self | None:
        if len(words) < FEWEST_WORDS:
            return None
        minhash = RMinHash(VALUES, SEED)
        minhash.update(list(shingles(words[:MOST_WORDS])))
        values = minhash.digest()
        last_digits = bytes([value & 0xF for value in values]).hex()[1::2]
        keys = [place << 32 | value for place, value in enumerate(values)]
        return cls(keys, bytes.fromhex(last_digits))

    def likeness(self, sketch: bytes) -> float:
        return sum(map(operator.eq, self.sketch.hex(), sketch.hex())) / VALUES
