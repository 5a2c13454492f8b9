"""What an address alone says about the page behind it."""

import re
from urllib.parse import parse_qsl, urlsplit

_INDEX_PATH = re.compile(
    r"/(?:tags?|tagged|categor(?:y|ies|ia|ias|ie)|kategorie|labels?|authors?|autor|users?|profiles?"
    r"|people|members?|topics?|taxonomy/term|series)/[^/]+(?:/index\.\w+|/)?$"
    r"|/(?:category|tag)/(?:[a-z]+(?:-[a-z]+)?/?){2,3}$"
    r"|/page[/-]?\d+(?:/|\.html)?$|/(?:19|20)\d\d(?:[/-]\d\d?)?(?:/|/index\.html)?$|_archive\.html$"
    r"|/@[^/]+/?$"
    r"|/(?:about|about-us|contact|contact-us|privacy|privacy-policy|terms|login|signin|signup|search"
    r"|subscribe|comments|archives?|tags|categories|feed|rss|share|sharer|shareArticle|tweet)(?:\.\w+|/)?$"
    r"|\.(?:jpe?g|png|gif|webp|svg|xml|rss|atom|zip)$",
    re.IGNORECASE,
)
_INDEX_QUERY = re.compile(
    r"(?:^|&)(?:cat|category|tag|author|m|page|paged|share|replytocom)=[^&]*$"
)
_CATALOGUE_PATH = re.compile(
    r"/(?:products?|shop|collections|solutions|services|features|issues|events?|jobs|careers|docs"
    r"|team|portfolio|projects)/",
    re.IGNORECASE,
)
_DATED_PATH = re.compile(r"(?<!\d)(?:19|20)\d\d[/-]?[01]\d")
_SERIAL = re.compile(r"\d{3}")
_SLUG_BREAK = re.compile(r"[-_+]|%20")
_SLUG_WORDS = 3


def is_index_address(url: str) -> bool:
    """Whether it leads to a tag, an author, an archive or a site's usual furniture."""
    parts = urlsplit(url)
    if _INDEX_QUERY.match(parts.query):
        return parts.path.count("-") < _SLUG_WORDS
    return bool(_INDEX_PATH.search(parts.path)) or (parts.path in ("", "/") and not parts.query)


def is_catalogue_address(url: str) -> bool:
    """Whether it leads to a product, an event or another thing that sites list on cards."""
    return bool(_CATALOGUE_PATH.match(urlsplit(url).path))


def is_post_address(url: str) -> bool:
    """Whether it holds a date, a serial number or a slug of several words."""
    parts = urlsplit(url)
    last = parts.path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    has_slug = len(_SLUG_BREAK.split(last)) >= _SLUG_WORDS
    return has_slug or bool(_DATED_PATH.search(parts.path) or _SERIAL.search(last + parts.query))


def address_shape(url: str) -> str:
    """What the addresses of one site's posts tend to share: host, top folder, depth, parameters."""
    parts = urlsplit(url)
    folders = parts.path.removesuffix("index.html").strip("/").split("/")[:-1]
    top = re.sub(r"\d+", "0", folders[0]) if folders else ""
    names = [name for name, _ in parse_qsl(parts.query)]
    return f"{parts.netloc.removeprefix('www.')}/{top}/{len(folders)}?{names}"


def is_below(url: str, listing_url: str) -> bool:
    """Whether it lies in the listing's own folder, as /blog/a-post does for /blog."""
    folder = re.sub(r"/(?:index\.\w+|page/\d+/?)?$|\.html?$", "", urlsplit(listing_url).path)
    return bool(folder) and urlsplit(url).path.startswith(f"{folder}/")
