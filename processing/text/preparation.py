"""What storing has to work out from a text. It needs no database, so any process can do it."""

import zlib
from typing import NamedTuple

from processing.text.cleaning import storable
from processing.text.fingerprint import Fingerprint
from processing.text.words import utf8_words

LONGEST_CONTENT = 1_000_000


class Prepared(NamedTuple):
    checksum: int  # of the content as it was given
    is_clean: bool  # whether it can be stored as it is
    words: str
    fingerprint: Fingerprint | None

    def fits(self, content: str) -> bool:
        return self.checksum == _checksum(content)


def prepare(content: str) -> Prepared:
    stored = storable_content(content)
    words = utf8_words(stored)
    spaced_words = b" ".join(words).decode()
    return Prepared(_checksum(content), stored == content, spaced_words, Fingerprint.of(words))


def storable_content(content: str) -> str:
    return storable(content[:LONGEST_CONTENT])


def _checksum(content: str) -> int:
    return zlib.crc32(content.encode(errors="surrogatepass"))
