"""Turns a feed's fields into plain text. What a field says about its own type is only a hint."""

import re

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.references import unescape
from collection.extraction.pages.fragments import html_to_text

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
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TAG = re.compile(r"<[^<>]*+>")
_BLANK_LINES = re.compile(r"\n{3,}")


def storable(text: str) -> str:
    """The text without NUL and lone surrogates, which databases refuse."""
    return _UNSTORABLE.sub("", text)


def one_line(field: str) -> str:
    """A title or a name. Feeds escape these once, twice or not at all."""
    text = _from_html(field) if _TITLE_MARKUP.search(field) else unescape(field)
    return " ".join(text.split())


def body_text(field: str) -> str:
    """A description or content, which is HTML unless it has no tags."""
    return _from_html(field) if _MARKUP.search(field) else tidy_lines(unescape(field))


def tidy_lines(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.strip().splitlines())
    return _BLANK_LINES.sub("\n\n", "\n".join(lines))


def first_words(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    # Text with no spaces, such as Chinese, is cut at the length itself.
    last_space = text.rfind(" ", length // 2, length)
    return text[: last_space if last_space > 0 else length - 1].rstrip() + "…"


def _from_html(markup: str) -> str:
    try:
        return html_to_text(markup)
    except UnreadableError:  # nested too deeply to lay out; the words are still worth keeping
        return tidy_lines(unescape(_TAG.sub(" ", markup)))
