"""feedparser's parsers, shown only the elements that a collector uses.

`feedparser.parse` spends most of its time on elements, dates and addresses that nobody here
reads, and lets an element inside an entry, such as an image's title, stand in for the entry's own.
"""

import html
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.parsers import expat

from feedparser.api import LooseFeedParser

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.xml_repair import FeedXml
from collection.extraction.links import absolute_url

DEEPEST_NESTING = 100  # of the feed's own elements; HTML inside an entry is not counted
XHTML = "application/xhtml+xml"

_ENTRIES = ("item", "entry")
_FEED_FIELDS = {"title": "title", "link": "link", "author": "author"}
_ENTRY_FIELDS = {
    alias: field
    for field, aliases in {
        "title": "title dc:title",
        "spare_title": "media:title itunes:title",
        "link": "link",
        "enclosure": "enclosure",
        "guid": "guid id",
        "description": "description",
        "summary": "summary",
        "subtitle": "dc:description itunes:summary media:description",
        "content": "content",
        "content_encoded": "content:encoded fullitem",
        "body": "body xhtml:body",
        "published": "published pubdate issued dcterms:issued",
        "created": "created dc:date dcterms:created",
        "updated": "updated modified dcterms:modified",
        "author": "author dc:creator dc:author itunes:author",
        "media_group": "media:group",
    }.items()
    for alias in aliases.split()
}
# For each feedparser handler, the children that matter and the handler that each one goes to.
_CHILDREN = {
    "document": {"rss": "rss", "rdf:rdf": "rss", "channel": "channel", "feed": "feed"},
    "rss": {"channel": "channel"},
    "channel": _FEED_FIELDS,
    "feed": _FEED_FIELDS,
    "item": _ENTRY_FIELDS,
    "author": {"name": "name"},
    "media_group": {"media:description": "subtitle"},
}
_HOLD_OTHERS_FIELDS = ("source", "image", "textinput", "contributor")
_VOID_HTML = LooseFeedParser.elements_no_end_tag


class _OpenElement(NamedTuple):
    tag: str
    handler: str  # empty for an element that feedparser is not shown
    base: str


class FeedParser(LooseFeedParser):  # type: ignore[misc]
    """The results are in `feeddata` and `entries`. Each link has the `base` to resolve it by."""

    resolve_relative_uris = sanitize_html = False

    def __init__(self, xml: FeedXml, url: str) -> None:
        self.is_well_formed = xml.is_well_formed
        self.open_elements = [_OpenElement("", "document", url)]
        self.namesakes = 0  # HTML elements now open that are named like the field around them
        super().__init__()
        if xml.is_well_formed:
            self._read_strictly(xml.markup)
        else:
            self.feed(xml.markup.decode())

    def _read_strictly(self, markup: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.unknown_starttag
        parser.EndElementHandler = self.unknown_endtag
        parser.CharacterDataHandler = self.handle_data
        parser.Parse(markup)

    def unknown_starttag(self, tag: str, attrs: dict[str, str] | list[tuple[str, str]]) -> None:
        tag, attributes = tag.lower(), dict(attrs)
        if self.incontent:
            self._open_html(tag, attributes.items())
            return
        base = self.open_elements[-1].base
        if "xml:base" in attributes:
            base = absolute_url(attributes.pop("xml:base"), base) or base
        handler = self._handler(self._standard_name(tag, attributes))
        if not (handler or self.is_well_formed or tag in _HOLD_OTHERS_FIELDS):
            return  # it may never be closed, and would then hide its siblings
        if len(self.open_elements) > DEEPEST_NESTING:
            raise UnreadableError("The feed's elements are nested too deeply to read.")
        self.open_elements.append(_OpenElement(tag, handler, base))
        if handler:
            super().unknown_starttag(handler, attributes.items())
        if not self.is_well_formed and (handler == "enclosure" or "href" in attributes):
            self._close(tag)

    def unknown_endtag(self, tag: str) -> None:
        tag = tag.lower()
        if self.incontent and not self._ends_field(tag):
            self._close_html(tag)
        else:
            self._close(tag)

    def _standard_name(self, tag: str, attributes: dict[str, str]) -> str:
        """The tag with its namespace's usual prefix, whichever the feed chose."""
        for name, uri in attributes.items():
            if name.startswith("xmlns:"):
                self.track_namespace(name[6:].lower(), uri)
        prefix, _, name = tag.rpartition(":")
        if prefix:
            prefix = self.namespacemap.get(prefix, prefix)
        elif "xmlns" in attributes:
            prefix = self._matchnamespaces.get(attributes["xmlns"].lower(), "")
        return f"{prefix}:{name}" if prefix else name

    def _handler(self, name: str) -> str:
        if name in _ENTRIES:
            if self.inentry and not self.is_well_formed:
                self._close(name)  # its end tag is missing
            return "" if self.inentry else "item"
        return _CHILDREN.get(self.open_elements[-1].handler, {}).get(name, "")

    def _close(self, tag: str) -> None:
        """Closes the element along with any left open inside it, and ignores a stray end tag."""
        if self.open_elements[-1].tag != tag and all(e.tag != tag for e in self.open_elements):
            return
        self.namesakes = 0
        while len(self.open_elements) > 1:
            element = self.open_elements.pop()
            if element.handler:
                super().unknown_endtag(element.handler)
            if element.tag == tag:
                return

    # feedparser would take HTML's own <summary> or <source> for the feed's.

    def _ends_field(self, tag: str) -> bool:
        if tag == self.open_elements[-1].tag:
            return not self.namesakes
        return tag in _ENTRIES and not self.is_well_formed

    def _open_html(self, tag: str, attrs: Iterable[tuple[str, str]]) -> None:
        self.namesakes += tag == self.open_elements[-1].tag
        self.handle_data(f"<{tag.rpartition(':')[2]}{self.strattrs(attrs)}>", escape=False)

    def _close_html(self, tag: str) -> None:
        self.namesakes -= tag == self.open_elements[-1].tag
        if (name := tag.rpartition(":")[2]) not in _VOID_HTML:
            self.handle_data(f"</{name}>", escape=False)

    # Links, dates and names are left as written, for `entries` to read once and strictly.

    def decode_entities(self, element: str, text: str) -> str:
        is_done = self.is_well_formed or self.contentparams.get("type") == XHTML
        return text if is_done else html.unescape(text)

    def looks_like_html(self, text: str) -> bool:
        return False

    def resolve_uri(self, uri: str) -> str:
        return uri

    def _start_link(self, attributes: dict[str, Any]) -> None:
        super()._start_link(attributes | {"base": self.open_elements[-1].base})

    def _start_spare_title(self, attributes: dict[str, Any]) -> None:
        self.push("spare_title", True)

    def _end_published(self) -> None:
        self.pop("published")

    def _end_created(self) -> None:
        self.pop("created")

    def _end_updated(self) -> None:
        self.pop("updated")

    def _sync_author_detail(self) -> None:
        context = self._get_context()
        context["authors"][-1].setdefault("name", context.get("author", ""))
