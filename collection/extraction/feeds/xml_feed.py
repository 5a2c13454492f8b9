"""Reads RSS 0.9x, 1.0 and 2.0 and Atom."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from collection.extraction.documents import UnreadableError
from collection.extraction.feeds.announcements import ANNOUNCEMENT, as_announced
from collection.extraction.feeds.entries import make_entry
from collection.extraction.feeds.link_posts import FeedItem, mark_link_posts
from collection.extraction.feeds.text import PLAIN_BY_DEFAULT, body_text, label_text
from collection.extraction.feeds.xml_fields import Fields, Link, content_of, fields_of, type_of
from collection.extraction.feeds.xml_tree import WEB_PAGE, parse_feed
from collection.extraction.results import ParsedFeed
from processing.text.links import absolute_url

_ENTRIES = ("item", "entry")
_SUMMARIES = ("description", "summary")
_SPARE_SUMMARIES = ("dc:description", "itunes:summary", "media:description")
_CONTENTS = ("content", "content:encoded", "fullitem", "body", "xhtml:body")
_DATES = (
    *("published", "pubdate", "issued", "dcterms:issued"),
    *("created", "dc:date", "dcterms:created"),
    *("updated", "modified", "dcterms:modified"),
)
_AUTHORS = ("author", "dc:creator", "dc:author", "itunes:author")
_PAGE_TYPES = ("", "text/html", "application/xhtml+xml")
_OTHER_PAGES = ("related", "alternate", "via")
_WRAPPER_LEVELS = 3


def read_xml_feed(text: str, url: str) -> ParsedFeed:
    tree = parse_feed(text)
    root = fields_of(tree.root, url, {})
    name = tree.root.tag.lower().rpartition(":")[2]
    channel = root if name in ("feed", "channel") else next(iter(root.inside("channel")), None)
    # In Atom an entry with no author of its own has the feed's.
    authors = _authors(root) if name == "feed" else []
    items = [_item(fields, authors) for fields in _items(root) if fields.children]
    if tree.is_cut_off and items and not items[-1].entry.url and _ends_in_entry(text):
        items.pop()  # with no link, the half would not be recognised when the whole arrives
    if not items:
        if tree.is_in_page and name != "rss":
            raise UnreadableError(WEB_PAGE)
        if tree.is_cut_off:
            raise UnreadableError("The feed is cut off before its first entry.")
        if not channel or (tree.warning and not channel.children):
            raise UnreadableError("The response is XML, but not an RSS or Atom feed.")
    channel = channel or root
    links = channel.links()
    site_url = _page_link(links)
    older = (link.url for link in links if link.rel in ("next", "prev-archive"))
    return ParsedFeed(
        title=_title(channel.all("title")),
        site_url=site_url,
        entries=mark_link_posts(items, (site_url, url)),
        warning=tree.warning,
        is_cut_off=tree.is_cut_off,
        next_page=next(filter(None, older), ""),
    )


def _items(parent: Fields, levels: int = _WRAPPER_LEVELS) -> Iterator[Fields]:
    """Entries stand in the channel or beside it, and now and then in a wrapper."""
    for name, children in parent.children.items():
        if name in _ENTRIES:
            yield from parent.inside(name)
        elif levels and any(map(len, children)):
            for wrapper in parent.inside(name):
                yield from _items(wrapper, levels - 1)


def _ends_in_entry(text: str) -> bool:
    return any(text.rfind(f"<{name}") > text.rfind(f"</{name}>") for name in _ENTRIES)


def _item(item: Fields, feed_authors: list[str]) -> FeedItem:
    links = item.links()
    if all(link.rel != "alternate" for link in links):
        links += _implied_links(item)
    url = _page_link(links)
    summaries = item.all(*_SUMMARIES)
    contents = list(filter(_holds_text, item.all(*_CONTENTS)))
    description = next(filter(None, map(_text, summaries or item.all(*_SPARE_SUMMARIES))), "")
    texts = list(map(_text, summaries[1:] + contents))
    entry = make_entry(
        url=url,
        original_url=item.text("feedburner:origlink", "pheedo:origlink"),
        guid=item.text("guid", "id") or item.element.get("rdf:about", ""),
        title=_title(item.all("title", "dc:title", "media:title", "itunes:title")),
        description=description or ("" if any(texts) else _media_description(item)),
        contents=texts,
        date=item.text(*_DATES),
        authors=_authors(item) or _source_authors(item) or feed_authors,
        link_types=(link.type for link in links if link.url == url),
    )
    if summaries and (announced := ANNOUNCEMENT.match(content_of(summaries[0]))):
        entry = as_announced(entry, announced, item)
    pages = [link.url for link in links if link.rel in _OTHER_PAGES and link.type in _PAGE_TYPES]
    quotes = any("<blockquote" in content_of(field) for field in summaries + contents)
    return FeedItem(entry, [*pages, _permalink_guid(item)], quotes)


def _title(titles: list[Element]) -> str:
    return next(filter(None, (label_text(content_of(t), _text_type(t)) for t in titles)), "")


def _text(field: Element) -> str:
    return body_text(content_of(field), _text_type(field))


def _text_type(field: Element) -> str:
    if len(field):
        return "html"
    # Unless they say otherwise, Atom's fields are plain text and those of RSS are HTML.
    is_atom = field.tag.endswith(("summary", "content")) and not field.tag.startswith("itunes")
    return type_of(field) or (PLAIN_BY_DEFAULT if is_atom else "")


def _holds_text(content: Element) -> bool:
    kind = type_of(content)
    return "/" not in kind or kind.startswith("text/") or kind in _PAGE_TYPES


def _media_description(item: Fields) -> str:
    holders = item.inside("media:group", "media:content")
    holders += [content for group in holders for content in group.inside("media:content")]
    descriptions = (field for holder in holders for field in holder.all("media:description"))
    return next(filter(None, map(_text, descriptions)), "")


def _page_link(links: list[Link]) -> str:
    alternates = [link for link in links if link.rel == "alternate" and link.url]
    best = min(alternates, key=lambda link: link.type not in _PAGE_TYPES, default=None)
    return best.url if best else ""


def _implied_links(item: Fields) -> list[Link]:
    """For an entry with no link to a page: where its content is, or a guid that is an address."""
    contents = (content for content in item.all("content") if content.get("src"))
    links = [Link("alternate", item.resolve(c, c.attrib["src"]), type_of(c)) for c in contents]
    return [Link("alternate", _permalink_guid(item), ""), *links]


def _permalink_guid(item: Fields) -> str:
    for guid in item.all("guid", "id"):
        if all(value == "true" for name, value in guid.items() if name.lower() == "ispermalink"):
            return absolute_url(content_of(guid), "")
    return ""


def _authors(owner: Fields) -> list[str]:
    names = (
        person.text("name") if "name" in person.children else _untagged(person.element)
        for person in owner.inside(*_AUTHORS)
    )
    return list(filter(None, names))


def _untagged(author: Element) -> str:
    """An Atom author with no name has only an address."""
    return (author.text or "").strip() or " ".join(a.text or "" for a in author.iter("a"))


def _source_authors(item: Fields) -> list[str]:
    return [name for source in item.inside("source") for name in _authors(source)]
