"""Looks up an XML element's children by their usual names, whatever prefixes a feed chose."""

import html
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from processing.text.links import absolute_url

_USUAL_PREFIXES = {
    "www.w3.org/2005/atom": "",
    "purl.org/atom/ns#": "",
    "purl.org/rss/1.0": "",
    "purl.org/rss/1.0/modules/content": "content",
    "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dcterms",
    "search.yahoo.com/mrss": "media",
    "www.itunes.com/dtds/podcast-1.0.dtd": "itunes",
    "www.w3.org/1999/xhtml": "xhtml",
    "rssnamespace.org/feedburner/ext/1.0": "feedburner",
    "arxiv.org/schemas/atom": "arxiv",
}
_RELATIONS = "www.iana.org/assignments/relation/"


class Link(NamedTuple):
    rel: str
    url: str  # empty if it is no web address
    type: str


@dataclass(slots=True)
class Fields:
    element: Element
    base: str
    prefixes: dict[str, str]  # the usual one for each that the feed has declared
    children: dict[str, list[Element]]

    def all(self, *names: str) -> list[Element]:
        """The children with these names, in the order of the names."""
        return [child for name in names if name in self.children for child in self.children[name]]

    def text(self, *names: str) -> str:
        return next(filter(None, map(content_of, self.all(*names))), "")

    def inside(self, *names: str) -> list[Fields]:
        return [fields_of(child, self.base, self.prefixes) for child in self.all(*names)]

    def links(self) -> list[Link]:
        found = []
        for link in self.all("link", "enclosure"):
            href = link.get("href", link.get("url") or content_of(link) or None)
            if href is not None:
                rel = link.get("rel") or ("enclosure" if link.tag == "enclosure" else "alternate")
                url = self.resolve(link, href)
                found.append(Link(rel.lower().rpartition(_RELATIONS)[2], url, type_of(link)))
        return found

    def resolve(self, child: Element, href: str) -> str:
        return absolute_url(href.replace("&amp;", "&"), _base(child, self.base))


def fields_of(element: Element, base: str, prefixes: dict[str, str]) -> Fields:
    prefixes = _with_declared(element, prefixes)
    children: dict[str, list[Element]] = {}
    for child in element:
        name = child.tag.lower()
        if ":" in name or child.get("xmlns"):
            prefix, _, name = name.rpartition(":")
            if prefix := _with_declared(child, prefixes).get(prefix, prefix):
                name = f"{prefix}:{name}"
        children.setdefault(name, []).append(child)
    return Fields(element, _base(element, base), prefixes, children)


def type_of(element: Element) -> str:
    return element.get("type", "").lower()


def content_of(element: Element) -> str:
    """The text in a field, with any elements in it written out as HTML."""
    text = element.text or ""
    if element.get("mode") == "base64":
        with suppress(ValueError):
            text = b64decode(text).decode()
    if not len(element):
        return text.strip()
    for inner in element.iterfind(".//*"):
        inner.tag = inner.tag.rpartition(":")[2]
    try:
        markup = "".join(tostring(child, "unicode", method="html") for child in element)
    except RecursionError:  # the words are still worth keeping
        return " ".join(element.itertext()).strip()
    return ((html.escape(text) if "xhtml" in type_of(element) else text) + markup).strip()


def _with_declared(element: Element, prefixes: dict[str, str]) -> dict[str, str]:
    for name, uri in element.items():
        if name.startswith("xmlns"):
            usual = _USUAL_PREFIXES.get(uri.lower().partition("//")[2].rstrip("/"))
            if usual is not None:
                prefixes = prefixes | {name.partition(":")[2].lower(): usual}
    return prefixes


def _base(element: Element, outer: str) -> str:
    declared = element.get("xml:base")
    return (absolute_url(declared, outer) or outer) if declared else outer
