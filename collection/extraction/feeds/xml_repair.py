"""Mends the small errors that make a feed's XML unreadable."""

import html
import re
from collections.abc import Iterator

from collection.extraction.feeds.references import REFERENCES, unescape

_FORBIDDEN_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_VERBATIM_ENDS = {"<![CDATA[": "]]>", "<!--": "-->"}
_VERBATIM = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_MISTAKE = re.compile(
    rf"(?P<sound>{_VERBATIM})"
    rf"|(?!&(?:amp|lt|gt|quot|apos);)(?:{REFERENCES}|&)|<(?![a-zA-Z_/?])|\]\]>",
    re.DOTALL,
)
_ENTRY_TAG = re.compile(
    rf"{_VERBATIM}|<(?P<slash>/?)(?:atom:)?(?:item|entry)(?:\s[^<>]*+)?(?<!/)>",
    re.DOTALL | re.IGNORECASE,
)


def mended(markup: str, *, is_whole: bool) -> str:
    markup = _FORBIDDEN_CHARACTERS.sub("", markup)
    if is_whole:
        markup = _without_unclosed_sections(markup)
    return _MISTAKE.sub(_escaped, markup)


def split_at_entries(markup: str) -> Iterator[str]:
    """What precedes the entries, then each entry: up to its end tag, or else to the next one."""
    start: int | None = 0
    for tag in _ENTRY_TAG.finditer(markup):
        if tag["slash"] is not None:
            if start is not None:
                yield markup[start : tag.end() if tag["slash"] else tag.start()]
            start = None if tag["slash"] else tag.start()
    if start is not None:
        yield markup[start:]


def _without_unclosed_sections(markup: str) -> str:
    """A comment or CDATA section that never ends would hide every entry after it."""
    for opening, closing in _VERBATIM_ENDS.items():
        head, last_closing, tail = markup.rpartition(closing)
        markup = head + last_closing + tail.replace(opening, " ")
    return markup


def _escaped(mistake: re.Match[str]) -> str:
    return mistake["sound"] or html.escape(unescape(mistake[0]))
