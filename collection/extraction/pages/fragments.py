"""Turns a piece of HTML, such as a feed entry's content, into text with nothing left out."""

from collection.extraction.pages.blocks import outline
from collection.extraction.pages.layout import lay_out
from collection.extraction.pages.tree import parse


def html_to_text(html: str) -> str:
    if "<" not in html and "&" not in html:
        return " ".join(html.split())
    body = parse(html).body
    return lay_out(outline(body).blocks) if body else ""
