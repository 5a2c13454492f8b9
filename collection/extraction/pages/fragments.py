"""Turns a piece of HTML, such as a feed entry's content, into text with nothing left out."""

import re
from html import unescape

from collection.extraction.pages.blocks import outline
from collection.extraction.pages.layout import lay_out
from collection.extraction.pages.tree import parse

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def html_to_text(html: str) -> str:
    if "<" not in html:
        return _paragraphs(unescape(html.replace("\0", "")))
    body = parse(f"<body>{html}").body
    return lay_out(outline(body).blocks) if body else ""


def _paragraphs(text: str) -> str:
    """With no tags to do it, blank lines are what sets paragraphs apart."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in _BLANK_LINE.split(text))
    return "\n\n".join(filter(None, paragraphs))
