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
    "¸": "\N{COMBINING CEDILLA}",
}

_LIGATURE = re.compile(f"[{LIGATURES}]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# TeX draws an accent and then its letter, with a move between them that can read as a space.
_LOOSE_ACCENT = re.compile(rf"([{''.join(COMBINING)}]) ?([A-Za-zı])")


def clean(text: str) -> str:
    """One line of text, safe to store, with whole letters and single spaces."""
    text = _UNPRINTABLE.sub("", text)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _LOOSE_ACCENT.sub(_accented, " ".join(text.split()))
    return unicodedata.normalize("NFC", text)


def _accented(found: re.Match[str]) -> str:
    accent, letter = found.groups()
    before = found.string[found.start() - 1 : found.start()]
    is_quotation_mark = accent in "`´" and (not before.isalpha() or letter not in "aeıiouycn")
    if is_quotation_mark and not (accent == "´" and letter in "AEO"):
        return found[0]
    joined = unicodedata.normalize("NFC", letter.replace("ı", "i") + COMBINING[accent])
    return joined if len(joined) == 1 else found[0]
