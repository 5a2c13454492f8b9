"""What a page says of its site: its name and its feeds."""

import re
from urllib.parse import parse_qsl, urlsplit

from bs4 import Tag

from collection.extraction.listings.markup import Markup, attribute, text, vocabulary
from processing.text.links import host

_LONGEST_NAME = 60
_TITLE_BREAK = re.compile(r" (?:[-–—|·•»«›/\\~]|::) |: |\|")
_SECTION_NAME = re.compile(
    r"(?:(?:the|our|all|latest|recent) )?(?:home(?: ?page)?|index|welcome|blog(?: posts)?|posts"
    r"|news(?:room)?|articles|archives?|press(?: releases)?|updates|writing|page \d+(?: of \d+)?"
    r"|untitled|startseite|aktuelles|accueil|actualités|inicio|noticias|блог|главная|новости)",
    re.IGNORECASE,
)
_FEED_TYPES = vocabulary(
    "application/rss+xml application/atom+xml application/rdf+xml application/feed+json"
)
_LOOSE_TYPES = vocabulary("application/xml application/json text/xml")
_FEED_ADDRESS = re.compile(
    r"(?:/(?:feed|rss2?|atom)(?:\.(?:php|aspx|json))?/?|\.rss|\.atom|/feeds/posts/default"
    r"|(?:feed|rss|atom|index)[\w-]{0,20}\.xml)(?:\?|$)|[?&](?:feed|format)=(?:rss|atom)",
    re.IGNORECASE,
)
_NOT_POSTS = re.compile(
    r"/comments?(?:[/.?]|$)|comments?[-_]?(?:feed|rss|atom)|/tags?/rss/?$|oembed|wp-json|rest_route|sitemap",
    re.IGNORECASE,
)
_COMMENTS_TITLE = re.compile(
    r"\bcomments? (?:feed|rss|on|for)|\bcomments\W*$|kommentar|commentaires|comentarios"
    r"|commenti\b|комментари",
    re.IGNORECASE,
)


def site_name(page: Markup) -> str:
    """A short name: the declared one, else the site's part of the title, else the host."""
    declared = page.soup.find_all("meta", attrs={"property": "og:site_name"}, limit=1)
    labels = [attribute(meta, "content") for meta in declared]
    labels += [text(title) for title in page.soup.find_all("title", limit=1)]
    for label in labels:
        parts = [part.strip() for part in _TITLE_BREAK.split(" ".join(label.split()))]
        names = [p for p in parts if 0 < len(p) <= _LONGEST_NAME and not _SECTION_NAME.fullmatch(p)]
        if names:
            return _likeliest_name(names, page.url, is_declared=label not in labels[-1:])
    return host(page.url)


def _likeliest_name(names: list[str], url: str, *, is_declared: bool) -> str:
    """The part that the host repeats; else a home page's title starts with it and others end so."""
    for name in sorted(names, key=len):
        letters = "".join(filter(str.isalnum, name.lower()))
        if len(letters) > 3 and letters in host(url).replace("-", "").replace(".", ""):
            return name
    return names[0] if is_declared or urlsplit(url).path in ("", "/") else names[-1]


def feed_urls(page: Markup) -> tuple[str, ...]:
    """Declared feeds, then feeds that the page links to; of each, this very section's first."""
    links = [link for link in page.soup.find_all(["link", "a"]) if _is_posts_feed(page, link)]
    links.sort(key=lambda link: (link.name == "a", not _is_within(page.target(link), page.url)))
    return tuple(dict.fromkeys(map(page.target, links)))


def _is_posts_feed(page: Markup, link: Tag) -> bool:
    url = page.target(link)
    if link.name == "link":
        kind = attribute(link, "type").lower().partition(";")[0].strip()
        is_typed = kind in _FEED_TYPES or (kind in _LOOSE_TYPES and _FEED_ADDRESS.search(url))
        is_feed = is_typed and "alternate" in attribute(link, "rel").lower()
    else:
        is_feed = _FEED_ADDRESS.search(url) and host(url) == host(page.url)
    if not url or not is_feed or _NOT_POSTS.search(url):
        return False
    return not _COMMENTS_TITLE.search(attribute(link, "title") or text(link))


def _is_within(url: str, listing_url: str) -> bool:
    feed, listing = urlsplit(url), urlsplit(listing_url)
    same_filters = set(parse_qsl(listing.query)) <= set(parse_qsl(feed.query))
    return same_filters and feed.path.startswith(listing.path.rstrip("/") + "/")
