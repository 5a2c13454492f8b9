"""The elements of RSS and Atom that a collector uses, and feedparser's handler for each."""

XHTML = "application/xhtml+xml"

ENTRIES = ("item", "entry")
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
# By the parent's handler: the children that matter, and the handler that each one goes to.
CHILDREN = {
    "document": {"rss": "rss", "rdf:rdf": "rss", "channel": "channel", "feed": "feed"},
    "rss": {"channel": "channel"},
    "channel": _FEED_FIELDS,
    "feed": _FEED_FIELDS,
    "item": _ENTRY_FIELDS,
    "author": {"name": "name"},
    "media_group": {"media:description": "subtitle"},
}
# Their titles and links are not those of the feed or the entry around them.
HOLD_OTHERS_FIELDS = ("source", "image", "textinput", "contributor")
