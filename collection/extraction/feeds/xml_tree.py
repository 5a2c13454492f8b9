"""Finds the feed in a response, and parses it into elements whatever its XML errors."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.xml_repair import mended, split_at_entries
lazy from collection.extraction.feeds.broken_entries import read_broken_entry

WEB_PAGE = "The response is a web page, not a feed."

_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(pre|code|script|textarea)\b.*?(?:</\1|\Z)"
    r"|<(?P<page>!doctype\s++html|html)\b"
    r"|<(?P<feed>(?:\w++:)?(?:rss|feed|rdf|channel))(?=[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_CHUNK_CHARS = 1_000_000


class FeedTree(NamedTuple):
    root: Element  # tags keep their prefixes, as feeds often leave those undeclared
    is_in_page: bool
    warning: str = ""
    is_cut_off: bool = False


def parse_feed(text: str) -> FeedTree:
    """Parsing starts at the root element, so no doctype can define entities."""
    is_in_page = False
    for found in _ROOT.finditer(text):
        if found["feed"]:
            break
        is_in_page |= bool(found["page"])
    else:
        cause = WEB_PAGE if is_in_page else "The response is not an RSS, Atom or JSON feed."
        raise UnreadableError(cause)
    root, error = _parse(text, found.start())
    if not error:
        return FeedTree(root, is_in_page)

    ends = [end.end() for end in re.finditer(rf"(?i)</{found['feed']}\s*>", text)]
    markup = mended(text[found.start() : ends[-1] if ends else None], is_whole=bool(ends))
    root, remaining_error = _parse(markup, is_whole=bool(ends))
    if remaining_error:
        root = _parse_each_entry(markup)
    if ends:
        warning = f"The feed has an XML error ({error}), so it was read leniently."
    else:
        warning = "The feed is cut off before its end, so entries may be missing."
    return FeedTree(root, is_in_page, warning, is_cut_off=not ends)


def _parse(markup: str, start: int = 0, *, is_whole: bool = True) -> tuple[Element, str]:
    """The root element as far as it could be read, and the error that stopped that."""
    builder, error = TreeBuilder(), ""
    document = builder.start("document", {})
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        for position in range(start, len(markup), _CHUNK_CHARS):  # each is copied as UTF-8
            parser.Parse(markup[position : position + _CHUNK_CHARS])
        parser.Parse("", is_whole)
    except expat.ExpatError as fault:
        error = expat.ErrorString(fault.code)
    return next(iter(document), document), error


def _parse_each_entry(markup: str) -> Element:
    """Keeps an error in one entry from changing how the others are read."""
    head, *entries = split_at_entries(markup)
    root, _ = _parse(head, is_whole=False)
    for entry in entries:
        element, error = _parse(entry)
        root.append(read_broken_entry(entry) if error else element)
    return root
