"""Reads the article on a web page."""

from collections.abc import Mapping

from collection.extraction.documents import Document
from collection.extraction.pages.blocks import outline
from collection.extraction.pages.hints import hint_of
from collection.extraction.pages.layout import lay_out
from collection.extraction.pages.tree import parse
from collection.extraction.results import Entry, Page


def read_page(document: Document, selectors: Mapping[str, str], entry: Entry) -> Page:
    if document.content_type.lower().startswith("text/plain"):
        return Page(text=document.html().strip())
    tree = parse(document.html())
    if tree.body is None:
        return Page(text="")
    blocks, regions = outline(tree.body, hint_of)
    dropped = {i for region in regions if region.hint for i in range(region.start, region.end)}
    title = tree.css_first("h1") or tree.css_first("title")
    return Page(
        text=lay_out(
            block
            for i, block in enumerate(blocks)
            if i not in dropped and block.tag != "h1" and block.linked * 2 < len(block.text)
        ),
        title=" ".join(title.text().split()) if title else "",
    )
