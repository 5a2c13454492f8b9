"""The way in for every feed. The body decides the format, since Content-Type is often wrong."""

import re

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.json_feed import read_json_feed
from collection.extraction.feeds.xml_feed import read_xml_feed
from collection.extraction.results import Feed

# Skips white space, and what a byte order mark or a wide encoding puts before the first character.
_FIRST_CHARACTER = re.compile(rb"[^\s\0\xef\xbb\xbf\xfe\xff]")


def read_feed(document: Document) -> Feed:
    """Every entry in feed order, repeats included. Raises UnreadableError if it is no feed."""
    first = _FIRST_CHARACTER.search(document.body)
    if not first:
        raise UnreadableError("The response is empty, so it is not a feed.")
    return read_json_feed(document) if first[0] == b"{" else read_xml_feed(document)
