"""Mend the characters that typesetting leaves behind."""

import re
import unicodedata

LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"
# Bitmap fonts name no characters, so their ligatures come as codes of TeX's two encodings.
TEX_LIGATURES = dict(zip("\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f", 2 * "ﬀﬁﬂﬃﬄ", strict=True))
DIGIT_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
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
_TEX_LIGATURE = re.compile("(?<=[a-z]{2})[\x0b-\x0f\x1b-\x1f]|[\x0b-\x0f\x1b-\x1f](?=[a-z]{2})")
# pypdf prints the name of a glyph that it does not know: "/f_i", "/a.sc", "/one.oldstyle".
_GLYPH_NAME = re.compile(
    rf"/(f_f_[il]|f_[filt]|T_h|Q_u|t_t)|/([a-z])\.(?:sc|alt)"
    rf"|/({'|'.join(DIGIT_NAMES)})\.(?:(?:tab)?oldstyle|[lopt]num|alt)"
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# TeX draws an accent and then its letter, with a move between them that can read as a space.
_LOOSE_ACCENT = re.compile(rf"(?<!/)([{''.join(COMBINING)}]) ?([A-Za-zıΑ-ω])")
_LOOSE_CEDILLA = re.compile(r"([CcSsTt]) ?¸|¸([CcSsTt])")


def clean(text: str) -> str:
    """One line of text, safe to store, with whole letters and single spaces."""
    text = _TEX_LIGATURE.sub(lambda found: TEX_LIGATURES[found[0]], text)
    if "://" not in text:
        text = _GLYPH_NAME.sub(_glyph, text)
    text = " ".join(_UNPRINTABLE.sub("", text).split())
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _LOOSE_CEDILLA.sub("\\1\\2\N{COMBINING CEDILLA}", text)
    return unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(_accented, text))


def _glyph(found: re.Match[str]) -> str:
    ligature, letter, digit = found.groups()
    return str(DIGIT_NAMES.index(digit)) if digit else letter or ligature.replace("_", "")


def _accented(found: re.Match[str]) -> str:
    accent, letter = found.groups()
    in_word = found.string[found.start() - 1 : found.start()].isalpha()
    # These two also serve as quotation marks, as in `echo` and it´s.
    if accent == "`" and not (in_word and letter in "aeıiou"):
        return found[0]
    if accent == "´" and letter.lower() not in "aeıiouycnz":
        return found[0]
    return letter.replace("ı", "i") + COMBINING[accent]
