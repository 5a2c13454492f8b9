"""Turns a piece of HTML, such as a feed entry's content, into text with nothing left out."""

import re
from html import unescape

from collection.extraction.html.blocks import segment
from collection.extraction.html.layout import lay_out
from collection.extraction.html.notation import spell_out
from collection.extraction.html.tree import parse

_NOTATION = re.compile(r"<(?:su[bp]|math|script|img|a [^<>#]*+#|span [^<>]*note)", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def html_to_text(html: str) -> str:
    if "<" not in html:
        return _paragraphs(unescape(html.replace("\0", "")))
    tree = parse(f"<body>{html}".encode(errors="ignore"))
    if _NOTATION.search(html):
        spell_out(tree)
    body = tree.body
    return lay_out(segment(body).blocks) if body else ""


def _paragraphs(text: str) -> str:
    """With no tags to do it, blank lines are what sets paragraphs apart."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _BLANK_LINE.split(text))
    return "\n\n".join(filter(None, paragraphs))
