"""Readers that also work out what storing needs, which spares the one thread that writes."""

from collections.abc import Mapping
from dataclasses import replace

from collection.extraction import readers
from collection.extraction.documents import Document
from collection.extraction.results import Entry, ExtractedPage, ParsedFeed
from processing.text.preparation import Prepared, prepare


def feed(document: Document) -> tuple[ParsedFeed, list[Prepared]]:
    """The feed, and each entry's text prepared."""
    read = readers.feed(document)
    texts = (entry.text or entry.summary for entry in read.entries)
    return read, [prepare(text) for text in texts]


def article(document: Document, selectors: Mapping[str, str], entry: Entry) -> ExtractedPage:
    page = readers.article(document, selectors, entry)
    return replace(page, prepared=prepare(page.text))
