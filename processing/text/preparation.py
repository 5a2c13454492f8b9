"""What storing has to work out from a text. It needs no database, so any process can do it."""

import zlib
from dataclasses import dataclass

from processing.text.cleaning import storable
from processing.text.fingerprint import Fingerprint
from processing.text.words import spaced_words

LONGEST_CONTENT = 1_000_000


@dataclass(frozen=True, slots=True)
class Prepared:
    checksum: int  # of the content as it was given
    is_clean: bool  # whether it can be stored as it is
    words: str
    fingerprint: Fingerprint | None

    def fits(self, content: str) -> bool:
        return self.checksum == _checksum(content)


def prepare(content: str) -> Prepared:
    stored = storable_content(content)
    words = spaced_words(stored)
    return Prepared(_checksum(content), stored == content, words, Fingerprint.of(words))


def storable_content(content: str) -> str:
    return storable(content[:LONGEST_CONTENT])


def _checksum(content: str) -> int:
    return zlib.crc32(content.encode(errors="surrogatepass"))
