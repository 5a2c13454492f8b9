"""Turns a feed's fields into plain text."""

import html
import re

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.references import unescape
from collection.extraction.html.fragments import html_to_text
from processing.text.cleaning import one_line

# A `<` alone proves nothing: "ban for <16s", "Vec<T>" and "$a<b$" are text.
_MARKUP = re.compile(
    r"<(?:/[a-z][\w:-]*+\s*+>|(?:br|hr|p|li)\s*+/?>|!--|[a-z][\w:-]*+\s++[\w:-]++\s*+=\s*+[\"']"
    r"|img\s)",
    re.IGNORECASE,
)
_TITLE_MARKUP = re.compile(
    r"</(?:a|abbr|b|cite|code|del|div|em|font|h\d|i|mark|p|q|s|small|span|strong|su[bp]|tt|u)>"
    r"|\S ?<br ?/>|<img\s++\w++=",
    re.IGNORECASE,
)
# In a field that is plain only by default, a tag or two may be what the text is about.
_SURE_MARKUP = re.compile(r"\A<\w|</p>|<br ?/|<(?:a|img) [^<>]{0,200}(?:href|src)=", re.IGNORECASE)
_PLAIN_TYPES = ("text", "plain", "text/plain")
_WINDOWS_PUNCTUATION = re.compile(r"[\x80-\x9f]")  # XML reads &#146; as a control character
_TAG = re.compile(r"<[^<>]*+>")
_BLANK_LINES = re.compile(r"\n{3,}")

PLAIN_BY_DEFAULT = "default"


def label_text(field: str, kind: str = "") -> str:
    """A title or a name. Feeds escape these once, twice or not at all."""
    if "html" in kind:
        return one_line(body_text(field))
    field = _with_punctuation(field)
    is_html = kind not in _PLAIN_TYPES and "<" in field and _TITLE_MARKUP.search(field)
    return one_line(_from_html(field) if is_html else unescape(field))


def body_text(field: str, kind: str = "") -> str:
    """A description or content, of the type that it declares. HTML may have no tags at all."""
    field = _with_punctuation(field)
    if kind in _PLAIN_TYPES:
        return tidy_lines(field)
    is_html = _MARKUP.search(field) and (kind != PLAIN_BY_DEFAULT or _SURE_MARKUP.search(field))
    return _from_html(field) if is_html else tidy_lines(unescape(field))


def tidy_lines(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.strip().splitlines())
    return _BLANK_LINES.sub("\n\n", "\n".join(lines))


def first_words(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    # Text with no spaces, such as Chinese, is cut at the length itself.
    last_space = text.rfind(" ", length // 2, length)
    return text[: last_space if last_space > 0 else length - 1].rstrip() + "…"


def _with_punctuation(field: str) -> str:
    if field.isascii():
        return field
    return _WINDOWS_PUNCTUATION.sub(lambda code: html.unescape(f"&#{ord(code[0])};"), field)


def _from_html(markup: str) -> str:
    try:
        return html_to_text(markup)
    except UnreadableError:  # nested too deeply to lay out; the words are still worth keeping
        return tidy_lines(unescape(_TAG.sub(" ", markup)))
