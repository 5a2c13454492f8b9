"""Reads RSS 0.9x, 1.0 and 2.0 and Atom."""

from functools import cache
from typing import Any

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.entries import make_entry
from collection.extraction.feeds.text import body_text, one_line
from collection.extraction.feeds.xml_parser import XHTML, FeedParser
from collection.extraction.feeds.xml_repair import find_feed_xml
from collection.extraction.links import absolute_url
from collection.extraction.results import Entry, Feed

Fields = dict[str, Any]

_HTML_TYPES = ("text/html", XHTML)


def read_xml_feed(document: Document) -> Feed:
    xml = find_feed_xml(document)
    parser = FeedParser(xml, document.url)
    feed = dict(parser.feeddata)
    # In Atom an entry with no author of its own has the feed's.
    authors = _authors(feed) if parser.version.startswith("atom") else []
    entries = [_entry(dict(item), authors) for item in parser.entries if item]
    if xml.is_cut_off and parser.inentry and parser.entries[-1] and not entries[-1].url:
        entries.pop()  # with no link, the half would not be recognised when the whole arrives
    if xml.is_cut_off and not entries:
        raise UnreadableError("The feed is cut off before its first entry.")
    if not entries and not feed.keys() & {"title", "links"} and not xml.is_well_formed:
        raise UnreadableError("The response is not an RSS, Atom or JSON feed.")
    return Feed(_title(feed), _link(feed), tuple(entries), xml.warning)


def _entry(item: Fields, feed_authors: list[str]) -> Entry:
    to_text = cache(body_text)  # description and content are often the very same HTML
    description = item.get("summary_detail") or item.get("subtitle_detail") or {}
    url = _link(item)
    return make_entry(
        url=url,
        guid=item.get("id", ""),
        title=_title(item) or one_line(item.get("spare_title", "")),
        description=to_text(description.get("value", "")),
        contents=[to_text(part["value"]) for part in item.get("content", ()) if _is_text(part)],
        dates=(item.get(key, "") for key in ("published", "created", "updated")),
        authors=_authors(item) or feed_authors,
        link_types=(link.get("type", "") for link in item.get("links", ()) if _url(link) == url),
    )


def _title(fields: Fields) -> str:
    title: str = fields.get("title", "")
    if fields.get("title_detail", {}).get("type") in _HTML_TYPES:
        return " ".join(body_text(title).split())
    return one_line(title)


def _link(fields: Fields) -> str:
    links = [x for x in fields.get("links", ()) if x["rel"] == "alternate" and "href" in x]
    if not links and fields.get("guidislink"):
        return absolute_url(fields["id"], "")  # with no base, since most guids are no address
    links.sort(key=lambda link: link["type"] not in _HTML_TYPES)
    return next(filter(None, map(_url, links)), "")


def _url(link: Fields) -> str:
    return absolute_url(link.get("href", ""), link.get("base", ""))


def _authors(fields: Fields) -> list[str]:
    return [author.get("name", "") for author in fields.get("authors", ())]


def _is_text(content: Fields) -> bool:
    media_type: str = content.get("type", "")
    return media_type.startswith("text/") or media_type in ("", XHTML)
