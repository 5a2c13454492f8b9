"""A text's MinHash: the more two texts share, the more of its values agree."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rensa import RMinHash

# Stored keys depend on these three and on rensa's algorithm.
SHINGLE = 4  # words
VALUES = 128
SEED = 1

FEWEST_WORDS = 100  # a shorter text is a teaser, too slight to tell a copy from a look-alike

_LOWEST_BITS = int("1" * VALUES, 16)


def shingles[Word: (bytes, str)](words: Sequence[Word], space: Word) -> Iterator[Word]:
    """Every run of a few words, in order."""
    return map(space.join, zip(*[words[start:] for start in range(SHINGLE)], strict=False))


class Fingerprint(NamedTuple):
    values: bytes  # four bytes each
    sketch: bytes  # four bits of each value: enough to estimate likeness without the text
    length: int

    @classmethod
    def of(cls, words: Sequence[bytes]) -> Fingerprint | None:
        if len(words) < FEWEST_WORDS:
            return None
        minhash = RMinHash(VALUES, SEED)
        minhash.update(list(shingles(words, b" ")))
        values = struct.pack(f">{VALUES}I", *minhash.digest())
        return cls(values, bytes.fromhex(values.hex()[7::8]), len(words))

    def keys(self, count: int = VALUES) -> list[int]:
        """The first values, each with its place."""
        values = struct.unpack_from(f">{count}I", self.values)
        return [place << 32 | value for place, value in enumerate(values)]

    def likeness(self, sketch: bytes) -> float:
        """The share of values that agree."""
        differing = int.from_bytes(self.sketch) ^ int.from_bytes(sketch)
        differing |= differing >> 2
        differing |= differing >> 1
        return 1 - (differing & _LOWEST_BITS).bit_count() / VALUES
