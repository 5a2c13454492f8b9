"""Reads RSS 0.9x, 1.0 and 2.0 and Atom."""

from typing import Any

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.entries import make_entry
from collection.extraction.feeds.text import body_text, one_line
from collection.extraction.feeds.xml_fields import XHTML
from collection.extraction.feeds.xml_parser import FeedParser
from collection.extraction.feeds.xml_repair import find_feed_xml
from collection.extraction.results import Entry, Feed
from processing.text.links import absolute_url

Fields = dict[str, Any]

_HTML_TYPES = ("text/html", XHTML)


def read_xml_feed(document: Document) -> Feed:
    xml = find_feed_xml(document)
    parser = FeedParser(document.url)
    parser.read(xml)
    feed = dict(parser.feeddata)
    # In Atom an entry with no author of its own has the feed's.
    authors = _authors(feed) if parser.version.startswith("atom") else []
    entries = [_entry(dict(item), authors) for item in parser.entries if item]
    if xml.is_cut_off and parser.inentry and parser.entries[-1] and not entries[-1].url:
        entries.pop()  # with no link, the half would not be recognised when the whole arrives
    if xml.is_cut_off and not entries:
        raise UnreadableError("The feed is cut off before its first entry.")
    if not entries and not (parser.has_channel and (feed or not xml.warning)):
        raise UnreadableError("The response is XML, but not an RSS or Atom feed.")
    return Feed(_title(feed), _link(feed)[0], tuple(entries), xml.warning, xml.is_cut_off)


def _entry(item: Fields, feed_authors: list[str]) -> Entry:
    description = (item.get("summary_detail") or item.get("subtitle_detail") or {}).get("value", "")
    # Description and content are often the very same HTML, which is then converted once.
    contents = [part["value"] for part in item.get("content", ()) if _is_text(part)]
    texts = {markup: body_text(markup) for markup in dict.fromkeys([*contents, description])}
    url, link_types = _link(item)
    return make_entry(
        url=url,
        guid=item.get("id", ""),
        title=_title(item) or one_line(item.get("spare_title", "")),
        description=texts[description],
        contents=texts.values(),
        dates=(item.get(key, "") for key in ("published", "created", "updated")),
        authors=_authors(item) or feed_authors,
        link_types=link_types,
    )


def _title(fields: Fields) -> str:
    title: str = fields.get("title", "")
    if fields.get("title_detail", {}).get("type") in _HTML_TYPES:
        return " ".join(body_text(title).split())
    return one_line(title)


def _link(fields: Fields) -> tuple[str, list[str]]:
    """The address, and the media types that the feed gives for it as a link or an enclosure."""
    links = [link for link in map(dict, fields.get("links", ())) if "href" in link]
    alternates = [link for link in links if link["rel"] == "alternate"]
    if not alternates and "permalink" in fields:
        alternates = [{"href": fields["permalink"], "base": "", "type": ""}]  # may be no address
    for link in sorted(alternates, key=lambda link: link["type"] not in _HTML_TYPES):
        if url := absolute_url(link["href"], link["base"]):
            return url, [same.get("type", "") for same in links if same["href"] == link["href"]]
    return "", []


def _authors(fields: Fields) -> list[str]:
    return [author.get("name", "") for author in fields.get("authors", ())]


def _is_text(content: Fields) -> bool:
    media_type: str = content.get("type", "")
    return media_type.startswith("text/") or media_type in ("", XHTML)
