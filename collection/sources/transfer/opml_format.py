"""OPML, as feed readers write it. Gleanery's own fields travel in attributes of its namespace.

Real exports have bare ampersands, and whole HTML links inside an attribute. XML and HTML parsers
lose the feed at such a place, so the outlines are found by their tags alone.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from collection.extraction.feeds.references import unescape
from collection.sources.transfer.fields import FIELDS, as_text
from collection.sources.transfer.headings import unknown_notices
from collection.sources.transfer.rows import RawRow, SourceFile, within_limit
from processing.models import SourceType
from processing.text.cleaning import storable

ROOT = re.compile(r"<(?:\w{1,30}:)?opml\b", re.IGNORECASE)

_PREFIX = "gleanery:"
_OUTLINE = r"(?:\w{1,30}:)?outline\b"
# An outline's attributes are whatever comes before the next outline or comment.
_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|(?P<end></{_OUTLINE})"
    rf"|<{_OUTLINE}(?P<start>(?:(?!</?{_OUTLINE}|>\s*+<!--).)*+>?)",
    re.IGNORECASE | re.DOTALL,
)
# A quotation mark ends a value only where the tag ends or another attribute follows.
_ATTRIBUTE = re.compile(
    r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(["'])"""
    r"""((?:(?!\2\s*+(?:/?\s*+>|[\w:.-]++\s*+=\s*+["'])).)*+)(\2)?""",
    re.DOTALL,
)
_END = re.compile(r"</(?:\w{1,30}:)?opml\b", re.IGNORECASE)
_CUT_OFF = "The file is cut off before its end, so feeds may be missing."


@dataclass(frozen=True, slots=True)
class _OutlineTag:
    line: int
    attributes: dict[str, str]
    folder: str


def read(text: str) -> SourceFile:
    outlines = within_limit(_outlines(text))
    ours = (key for outline in outlines for key in outline.attributes if key.startswith(_PREFIX))
    unknown = (key for key in ours if key.removeprefix(_PREFIX) not in FIELDS)
    notices = unknown_notices("attributes", unknown)
    if not _END.search(text):
        notices.append(_CUT_OFF)
    return SourceFile([_row(outline) for outline in outlines], notices)


def write(sources: Iterable[dict[str, Any]]) -> str:
    root = ElementTree.Element("opml", {"version": "2.0", "xmlns:gleanery": "urn:gleanery:source"})
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Gleanery sources"
    body = ElementTree.SubElement(root, "body")
    folders = {None: body}
    for source in map(storable, sources):
        if (topic := source["topic"]) not in folders:
            folders[topic] = ElementTree.SubElement(body, "outline", text=topic, title=topic)
        ElementTree.SubElement(folders[topic], "outline", _attributes_for(source))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _attributes_for(source: dict[str, Any]) -> dict[str, str]:
    name, url = source["source"], source["url"]
    # Another reader could not subscribe to a blog's page or to arXiv's API.
    is_feed = source["source_type"] == SourceType.RSS
    link = {"type": "rss", "xmlUrl": url} if is_feed else {"type": "link", "url": url}
    ours = {_PREFIX + key: as_text(key, source[key]) for key in FIELDS if key != "url"}
    return {"text": name, "title": name} | link | {key: text for key, text in ours.items() if text}


def _outlines(text: str) -> Iterator[_OutlineTag]:
    """Every outline, except folders that have something in them."""
    folders = [""]
    maybe_empty = None
    line, counted_to = 1, 0
    for tag in _TAG.finditer(text):
        if tag["end"]:
            yield from filter(None, [maybe_empty])
            maybe_empty = None
            del folders[max(len(folders) - 1, 1) :]
        elif tag["start"]:
            line, counted_to = line + text.count("\n", counted_to, tag.start()), tag.start()
            outline = _OutlineTag(line, _attributes_in(tag["start"]), folders[-1])
            is_open = not tag["start"].rstrip().endswith("/>")
            maybe_empty = outline if is_open and not _address(outline) else None
            if is_open:
                folders.append((maybe_empty and _title(outline)) or outline.folder)
            if not maybe_empty:
                yield outline
    yield from filter(None, [maybe_empty])


def _attributes_in(tag: str) -> dict[str, str]:
    found = (match.groups() for match in _ATTRIBUTE.finditer(tag))
    return {name.lower(): unescape(value) for name, _, value, closed in found if closed}


def _address(outline: _OutlineTag) -> str:
    attributes = outline.attributes
    is_source = attributes.get("type", "").lower() == "rss" or f"{_PREFIX}source" in attributes
    return attributes.get("xmlurl", "").strip() or (attributes.get("url", "") if is_source else "")


def _title(outline: _OutlineTag) -> str:
    return outline.attributes.get("text", "").strip() or outline.attributes.get("title", "").strip()


def _row(outline: _OutlineTag) -> RawRow:
    place, attributes = f"Line {outline.line}", outline.attributes
    if not (url := _address(outline)):
        return RawRow(place, title=_title(outline), skip_reason="It has no feed address.")
    fields = {name: attributes[_PREFIX + name] for name in FIELDS if _PREFIX + name in attributes}
    # Some readers keep no folders, and write category="/News/Local,/Daily".
    category = attributes.get("category", "").partition(",")[0].rstrip("/ ").rpartition("/")[2]
    return RawRow(place, fields | {"url": url}, _title(outline), outline.folder or category)
