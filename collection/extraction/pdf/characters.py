"""Mend the characters that typesetting leaves behind."""

import re
import unicodedata

LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
COMBINING = {
    "´": "\N{COMBINING ACUTE ACCENT}",
    "`": "\N{COMBINING GRAVE ACCENT}",
    "¨": "\N{COMBINING DIAERESIS}",
    "ˆ": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "˜": "\N{COMBINING TILDE}",
    "ˇ": "\N{COMBINING CARON}",
    "˘": "\N{COMBINING BREVE}",
    "¯": "\N{COMBINING MACRON}",
    "˙": "\N{COMBINING DOT ABOVE}",
    "˚": "\N{COMBINING RING ABOVE}",
    "˝": "\N{COMBINING DOUBLE ACUTE ACCENT}",
}

_LIGATURE = re.compile(f"[{LIGATURES}]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# TeX draws an accent and then its letter, with a move between them that can read as a space.
_LOOSE_ACCENT = re.compile(rf"(?<!/)([{''.join(COMBINING)}]) ?([A-Za-zıΑ-ω])")
_LOOSE_CEDILLA = re.compile(r"([CcSsTt]) ?¸|¸([CcSsTt])")


def clean(text: str) -> str:
    """One line of text, safe to store, with whole letters and single spaces."""
    text = " ".join(_UNPRINTABLE.sub("", text).split())
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _LOOSE_CEDILLA.sub("\\1\\2\N{COMBINING CEDILLA}", text)
    return unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(_accented, text))


def _accented(found: re.Match[str]) -> str:
    accent, letter = found.groups()
    in_word = found.string[found.start() - 1 : found.start()].isalpha()
    # These two also serve as quotation marks, as in `echo` and it´s.
    if accent == "`" and not (in_word and letter in "aeıiou"):
        return found[0]
    if accent == "´" and letter.lower() not in "aeıiouycnz":
        return found[0]
    return letter.replace("ı", "i") + COMBINING[accent]
