"""Small feeds around the part that a test is about."""

from collection.extraction.documents import Document
from collection.extraction.feeds.reader import read_feed

FEED_URL = "https://site.example/blog/feed"
NAMESPACES = (
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/"'
)


def rss(*items, head="<title>Sample Desk</title>"):
    listed = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel>{head}{listed}</channel></rss>'


def atom(*entries, head="<title>Sample Desk</title>"):
    listed = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES}>{head}{listed}</feed>'


def read(body, content_type="application/xml"):
    return read_feed(
        Document(FEED_URL, content_type, body.encode() if isinstance(body, str) else body)
    )


def only_entry(body, content_type="application/xml"):
    (entry,) = read(body, content_type).entries
    return entry


def titles(feed):
    return [entry.title for entry in feed.entries]
