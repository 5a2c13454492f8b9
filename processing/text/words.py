"""Cuts text into words without case or accents, so that no database has to."""

import re
import unicodedata

from processing.text.scripts import UNSPACED

SIGNS = "+#"  # words of their own, so that C++ and C# differ from C

_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b]")
_LOOKALIKES = str.maketrans("øłđıħ’‘‐‑–", "oldih''---")
_STANDS_ALONE = re.compile(f"[{SIGNS}{UNSPACED}]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^A-Za-z]*")
_COMMON_PUNCTUATION = "’‘“”–—…\xa0"
_INVISIBLE = re.compile(r"[\u00ad\u200d\u2060\ufe00-\ufe0f]")


def fold(text: str) -> str:
    """Text without case or accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_LOOKALIKES)


class _Spellings(dict[int, str]):
    """What each character becomes, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if _INVISIBLE.match(character):
            spelling = ""
        elif _is_in_word(character) or fold(character) in SIGNS:
            kept = "".join(part if _is_in_word(part) else " " for part in fold(character))
            spelling = _STANDS_ALONE.sub(r" \g<0> ", kept)
        else:
            spelling = " "
        self[code] = spelling
        return spelling


def _is_in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in SIGNS


SPELLINGS = _Spellings()
_ASCII_SPELLINGS = bytes(
    code if code > 127 else ord(SPELLINGS[code].strip() or " ") for code in range(256)
)


def spaced_words(text: str) -> str:
    """The words with one space between them. A Chinese or Japanese character counts as a word."""
    return b" ".join(utf8_words(text)).decode()


def utf8_words(text: str) -> list[bytes]:
    # The same as translating by SPELLINGS, and many times faster on text that is mostly ASCII.
    for character in SIGNS if text.isascii() else SIGNS + _COMMON_PUNCTUATION:
        text = text.replace(character, SPELLINGS[ord(character)])
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_respell, text)
    return text.encode().translate(_ASCII_SPELLINGS).split()


def _respell(run: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", run[0]).translate(SPELLINGS)
