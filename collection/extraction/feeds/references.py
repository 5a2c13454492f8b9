"""Resolves character references, as strictly as plain text needs."""

import html
import re
from html.entities import html5

REFERENCES = r"(?:&#(?:\d{1,12}|[xX][0-9a-fA-F]{1,12});){1,64}|&[A-Za-z0-9]{1,32};"
_REFERENCES = re.compile(REFERENCES)
_SURROGATES = range(0xD800, 0xE000)


def unescape(text: str) -> str:
    """Unlike html.unescape, leaves "?a=1&copy=2" whole and joins an emoji's UTF-16 halves."""
    return _REFERENCES.sub(_resolve, text) if "&" in text else text


def _resolve(match: re.Match[str]) -> str:
    if not match[0].startswith("&#"):
        return html5.get(match[0][1:], match[0])
    numbers = match[0].lower()[2:-1].split(";&#")
    codes = (int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers)
    text = "".join(map(_character, filter(None, codes)))
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")


def _character(code: int) -> str:
    return chr(code) if code in _SURROGATES else html.unescape(f"&#{code};")
