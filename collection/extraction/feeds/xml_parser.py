"""feedparser's handlers, shown only the elements that a collector uses.

`feedparser.parse` spends most of its time on elements, dates and addresses that nobody here
reads, and lets an element inside an entry, such as an image's title, stand in for the entry's own.
"""

import re
from typing import NamedTuple
from xml.parsers import expat

from feedparser.api import LooseFeedParser

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.references import unescape
from collection.extraction.feeds.xml_fields import CHILDREN, ENTRIES, HOLD_OTHERS_FIELDS, XHTML
from collection.extraction.feeds.xml_repair import FeedXml
from processing.text.links import absolute_url

MAX_DEPTH = 100  # of the feed's own elements; HTML inside an entry is not counted
# The lenient parser copies its input several times, so it gets a megabyte of entries at a time.
_BATCH = re.compile(rb".{1,1000000}.*?(?:</item>|</entry>|\Z)", re.DOTALL)

Attributes = dict[str, str]


class _OpenElement(NamedTuple):
    tag: str
    handler: str  # empty for an element that feedparser is not shown
    base: str


class FeedParser(LooseFeedParser):  # type: ignore[misc]
    """The results are in `feeddata` and `entries`. Each link has the `base` to resolve it by."""

    resolve_relative_uris = sanitize_html = False

    def __init__(self, url: str) -> None:
        super().__init__()
        self.contentparams: Attributes = {}
        self.open_elements = [_OpenElement("", "document", url)]
        self.namesakes = 0  # HTML elements now open that are named like the field around them
        self.has_channel = False
        self.is_well_formed = False

    def read(self, xml: FeedXml) -> None:
        self.is_well_formed = xml.is_well_formed
        if not xml.is_well_formed:
            for batch in _BATCH.finditer(xml.markup):
                self.feed(batch[0].decode())
            return
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.unknown_starttag
        parser.EndElementHandler = self.unknown_endtag
        parser.CharacterDataHandler = self.handle_data
        parser.Parse(xml.markup)

    def unknown_starttag(self, tag: str, attrs: Attributes | list[tuple[str, str]]) -> None:
        tag = tag.lower()
        attributes = dict(map(self._normalize_attributes, dict(attrs).items())) if attrs else {}
        if tag in ENTRIES and not self.is_well_formed:
            self._close_before_entry()
        if self.incontent:
            self._open_html(tag, attributes)
        else:
            self._open(tag, attributes)

    def unknown_endtag(self, tag: str) -> None:
        tag = tag.lower()
        if self.incontent and not self._ends_field(tag):
            self._close_html(tag)
        else:
            self._close(tag)

    def _open(self, tag: str, attributes: Attributes) -> None:
        handler = self._handler(self._standard_name(tag, attributes))
        if not (handler or self.is_well_formed or tag in HOLD_OTHERS_FIELDS):
            return  # it may never be closed, and would then hide its siblings
        self.depth = len(self.open_elements)
        if self.depth > MAX_DEPTH:
            raise UnreadableError(f"The feed's elements are nested more than {MAX_DEPTH} deep.")
        base = self.open_elements[-1].base
        if "xml:base" in attributes:
            base = absolute_url(attributes["xml:base"], base) or base
        self.open_elements.append(_OpenElement(tag, handler, base))
        self.has_channel |= handler in ("channel", "feed")
        if handler:
            getattr(self, f"_start_{handler}")(attributes)
        if not self.is_well_formed and (handler == "enclosure" or "href" in attributes):
            self._close(tag)  # these are empty, whether or not they say so

    def _close(self, tag: str) -> None:
        """Closes the element along with any left open inside it, and ignores a stray end tag."""
        if self.open_elements[-1].tag != tag and all(e.tag != tag for e in self.open_elements):
            return
        self.namesakes = 0
        while len(self.open_elements) > 1:
            element = self.open_elements.pop()
            self.depth = len(self.open_elements)
            if end := getattr(self, f"_end_{element.handler}", None):
                end()
            if element.tag == tag:
                return

    def _close_before_entry(self) -> None:
        """A field or an entry that lacks its end tag must not swallow the entries after it."""
        while (self.incontent or self.inentry) and len(self.open_elements) > 1:
            self._close(self.open_elements[-1].tag)

    def _standard_name(self, tag: str, attributes: Attributes) -> str:
        """The tag with its namespace's usual prefix, whichever the feed chose."""
        for name, uri in attributes.items():
            if name.startswith("xmlns:"):
                self.track_namespace(name.removeprefix("xmlns:"), uri)
        prefix, _, name = tag.rpartition(":")
        if prefix:
            prefix = self.namespacemap.get(prefix, prefix)
        elif "xmlns" in attributes:
            prefix = self._matchnamespaces.get(attributes["xmlns"].lower(), "")
        return f"{prefix}:{name}" if prefix else name

    def _handler(self, name: str) -> str:
        if name in ENTRIES and not self.inentry:
            return "item"
        return CHILDREN.get(self.open_elements[-1].handler, {}).get(name, "")

    # HTML inside a field is only copied: feedparser would take its <summary> for the feed's.

    def _ends_field(self, tag: str) -> bool:
        if tag == self.open_elements[-1].tag:
            return not self.namesakes
        return tag in ENTRIES and not self.is_well_formed

    def _open_html(self, tag: str, attributes: Attributes) -> None:
        self.namesakes += tag == self.open_elements[-1].tag
        name = tag.rpartition(":")[2]
        self.handle_data(f"<{name}{self.strattrs(attributes.items())}>", escape=False)

    def _close_html(self, tag: str) -> None:
        self.namesakes -= tag == self.open_elements[-1].tag
        if (name := tag.rpartition(":")[2]) not in self.elements_no_end_tag:
            self.handle_data(f"</{name}>", escape=False)

    # Text, links, dates and names are left as written, to be read later, once and strictly.

    def push_content(self, *arguments: object) -> None:
        super().push_content(*arguments)
        self.contentparams = dict(self.contentparams)  # feedparser's own dict is slow to read

    def decode_entities(self, element: str, text: str) -> str:
        is_done = self.is_well_formed or self.contentparams.get("type") == XHTML
        return text if is_done else unescape(text)

    def looks_like_html(self, text: str) -> bool:
        return False

    def resolve_uri(self, uri: str) -> str:
        return uri

    def _start_link(self, attributes: Attributes) -> None:
        super()._start_link(attributes | {"base": self.open_elements[-1].base})

    def _start_spare_title(self, attributes: Attributes) -> None:
        self.push("spare_title", True)

    def _end_spare_title(self) -> None:
        self.pop("spare_title")

    def _end_guid(self) -> None:
        if (guid := self.pop("id")) and self.guidislink:
            self.entries[-1]["permalink"] = guid

    def _end_published(self) -> None:
        self.pop("published")

    def _end_created(self) -> None:
        self.pop("created")

    def _end_updated(self) -> None:
        self.pop("updated")

    def _sync_author_detail(self) -> None:
        context = self._get_context()
        context["authors"][-1].setdefault("name", context.get("author", ""))
