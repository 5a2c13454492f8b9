"""The way in for every feed. The body decides the format, since Content-Type is often wrong."""

import re
from dataclasses import replace

from w3lib.encoding import html_body_declared_encoding

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.json_feed import read_json_feed
from collection.extraction.feeds.xml_feed import read_xml_feed
from collection.extraction.results import ParsedFeed

# Skips white space, and what a byte order mark or a wide encoding puts before the first character.
_FIRST_CHARACTER = re.compile(rb"[^\s\0\xef\xbb\xbf\xfe\xff]")
_DECLARATION = re.compile(rb"<\?xml[^>]{0,200}>")
_DECLARED_WITHIN = 1024  # bytes; a server's warnings may come first
_REPLACEMENT = "\ufffd"
_WRONG_CHARSET = "The feed has bytes that do not fit its charset, so some characters are lost."


def read_feed(document: Document) -> ParsedFeed:
    """Every entry in feed order, repeats included. Raises UnreadableError if it is no feed."""
    first = _FIRST_CHARACTER.search(document.body)
    if not first:
        raise UnreadableError("The response is empty, so it is not a feed.")
    if document.is_pdf:
        raise UnreadableError("The response is a PDF, not a feed.")
    is_json = first[0] == b"{"
    text = document.text(charset="utf-8" if is_json else _declared_charset(document.body))
    feed = (read_json_feed if is_json else read_xml_feed)(text, document.url)
    is_garbled = _REPLACEMENT in text and _REPLACEMENT.encode() not in document.body
    return replace(feed, warning=feed.warning or _WRONG_CHARSET) if is_garbled else feed


def _declared_charset(body: bytes) -> str | None:
    declaration = _DECLARATION.search(body, endpos=_DECLARED_WITHIN)
    return html_body_declared_encoding(declaration[0]) if declaration else None
