"""Reads a listing page with an editor's selectors."""

from collections.abc import Mapping

from bs4 import Tag

from collection.extraction.documents import Document
from collection.extraction.listings.markup import parse
from collection.extraction.results import Entry, ListingPage


def read_listing(document: Document, selectors: Mapping[str, str]) -> ListingPage:
    page = parse(document)
    found = {k: page.soup.select(selectors[k]) for k in ("links", "next_page") if selectors.get(k)}
    entries: dict[str, Entry] = {}
    for anchor in filter(None, map(_anchor, found.get("links", ()))):
        if url := page.target(anchor):
            entries.setdefault(url, Entry(url, " ".join(anchor.get_text().split())))
    onward = (page.target(a) for a in filter(None, map(_anchor, found.get("next_page", ()))))
    matches = {key: len(elements) for key, elements in found.items()}
    return ListingPage(tuple(entries.values()), next(filter(None, onward), ""), matches)


def _anchor(element: Tag) -> Tag | None:
    if element.has_attr("href"):
        return element
    return element.find_parent("a") or element.select_one("a[href]")
