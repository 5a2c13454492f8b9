"""Turns a piece of HTML, such as a feed entry's content, into text with nothing left out."""

import re
from html import unescape

from collection.extraction.html.blocks import segment
from collection.extraction.html.layout import lay_out
from collection.extraction.html.tree import parse

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def html_to_text(html: str) -> str:
    if "<" not in html:
        return _paragraphs(unescape(html.replace("\0", "")))
    body = parse(f"<body>{html}").body
    return lay_out(segment(body).blocks) if body else ""


def _paragraphs(text: str) -> str:
    """With no tags to do it, blank lines are what sets paragraphs apart."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _BLANK_LINE.split(text))
    return "\n\n".join(filter(None, paragraphs))
