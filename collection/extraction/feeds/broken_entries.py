"""Has feedparser read an entry whose tags do not pair up."""

import re
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement

import feedparser

# feedparser takes a stray one of these for the end of something that it never began.
_UNUSED_ENDS = re.compile(r"</(?:channel|feed|image|source|textinput)\s*>", re.IGNORECASE)
# A feed that has been through an HTML serializer has lost its </link> tags.
_UNCLOSED_LINK = re.compile(r"(<link>[^<]++)(?!</link|<!\[)", re.IGNORECASE)


def read_broken_entry(markup: str) -> Element:
    """The entry written out again as sound Atom. Its fields are as found, with nothing resolved."""
    markup = _UNCLOSED_LINK.sub(r"\1</link>", _UNUSED_ENDS.sub("", markup))
    feed = BytesIO(f"<rss><channel>{markup}</item></channel></rss>".encode())
    entries = feedparser.parse(feed, sanitize_html=False, resolve_relative_uris=False).entries
    fields = dict(entries[0]) if entries else {}
    entry = Element("entry")
    for name in ("title", "id", "summary", "published", "updated", "feedburner_origlink"):
        SubElement(entry, name.replace("_", ":")).text = fields.get(name)
    for content in fields.get("content", ()):
        SubElement(entry, "content", type="html").text = content["value"]
    for link in fields.get("links", ()):
        SubElement(entry, "link", dict(link))
    for author in fields.get("authors", ()):
        SubElement(entry, "author").text = author.get("name")
    return entry
