"""What an address alone says about the page behind it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import SplitResult, parse_qsl, urlsplit

_HOME_PATH = re.compile(r"/*(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:home/?|index\.\w+)?", re.IGNORECASE)
_POST_QUERY = re.compile(r"(?:^|&)(?:p|\w*id|\w*page|article|post|story)=")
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
_YEAR_FOLDER = re.compile(r"/(?:19|20)\d\d/")
_SERIAL = re.compile(r"\d{3}")
_SLUG_BREAK = re.compile(r"[-_+]|%20")
_SLUG_WORDS = 3
_INDEX_SITEMAP = re.compile(
    r"(?<![a-z])(?:tags?|categor(?:y|ies)|authors?|users?|taxonom(?:y|ies)|attachments?)(?![a-z])"
)
_POSTS_FOLDER = re.compile(
    r"/(?:blogs?|news(?:room)?|posts?|articles?|stories|press(?:-releases)?|insights|updates"
    r"|changelog|writing|journal|aktuelles|actualites|noticias)/$",
    re.IGNORECASE,
)
_FOLDER_LEVELS = 6
_SECTION_PAGES = 3  # a post may have a picture or two on pages below it
ROUTE = re.compile(r"#(?:/|!/?)(\w.*)")  # how a single-page app addresses its pages


def is_home(url: str) -> bool:
    parts = _split(url)
    return bool(_HOME_PATH.fullmatch(parts.path)) and not _POST_QUERY.search(parts.query)


def is_index_address(url: str) -> bool:
    """Whether it leads to a tag, an author, an archive or a site's usual boilerplate."""
    return _is_index(_split(url))


def _is_index(parts: SplitResult) -> bool:
    if _INDEX_QUERY.match(parts.query):
        return parts.path.count("-") < _SLUG_WORDS
    return bool(_INDEX_PATH.search(parts.path)) or (parts.path in ("", "/") and not parts.query)


def is_section_address(url: str) -> bool:
    """Whether it leads to a home page, an index, or a folder with a name such as /blog/."""
    is_named = _POSTS_FOLDER.search(_own_folder(url)) and not _split(url).query
    return bool(is_named) or is_home(url) or is_index_address(url)


def sections_around(url: str) -> list[str]:
    """The folders that a page lies in, innermost first, but for those that are dates."""
    return [folder for folder in _folders(url) if not _YEAR_FOLDER.search(folder)][::-1]


def is_catalogue_address(url: str) -> bool:
    """Whether it leads to a product, an event or another thing that sites list on cards."""
    return bool(_CATALOGUE_PATH.match(_split(url).path))


def is_post_address(url: str) -> bool:
    """Whether it holds a date, a serial number or a slug of several words."""
    parts = _split(url)
    last = parts.path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    has_slug = len(_SLUG_BREAK.split(last)) >= _SLUG_WORDS
    return has_slug or bool(_DATED_PATH.search(parts.path) or _SERIAL.search(last + parts.query))


def address_shape(url: str) -> str:
    """What the addresses of one site's posts tend to share: host, top folder, depth, parameters."""
    parts = _split(url)
    folders = parts.path.removesuffix("index.html").strip("/").split("/")[:-1]
    top = re.sub(r"\d+", "0", folders[0]) if folders else ""
    names = [name for name, _ in parse_qsl(parts.query)]
    return f"{parts.netloc.removeprefix('www.')}/{top}/{len(folders)}?{names}"


def is_below(url: str, listing_url: str) -> bool:
    """Whether it lies in the listing's own folder, as /blog/a-post does for /blog."""
    folder = _own_folder(listing_url)
    return folder != "/" and _split(url).path.startswith(folder)


def is_index_sitemap(url: str) -> bool:
    """Whether a part of a sitemap index is named for tags, categories or authors."""
    parts = _split(url.lower())
    return bool(_INDEX_SITEMAP.search(f"{parts.path.rpartition('/')[2]}?{parts.query}"))


def posts_among(urls: Collection[str], path_prefix: str = "") -> list[str]:
    """The addresses under the prefix, but for those of sections, tags, authors and archives."""
    prefix = "/" + path_prefix.lstrip("/")
    kept: list[tuple[str, str]] = []  # each address, and the folder that it may be the index of
    weights: Counter[str] = Counter({prefix: _SECTION_PAGES})  # one clear post makes a section
    for url in urls:
        parts = _split(url)
        # The prefix was chosen for its posts, even if it is named /topics/ or /series/.
        below = parts._replace(path=parts.path[prefix.rfind("/") :])
        if parts.path.startswith(prefix):
            is_post = is_post_address(url)
            for folder in _folders(url):
                weights[folder] += _SECTION_PAGES if is_post else 1
            if not _is_index(below):
                kept.append((url, "" if is_post or parts.query else _own_folder(url)))
    return [
        url
        for url, folder in kept
        if weights[folder] < _SECTION_PAGES and not _POSTS_FOLDER.search(folder)
    ]


def propose_path_prefix(page_url: str, urls: Collection[str]) -> str:
    """The folder that holds the posts which a page would list, or "" for the whole site."""
    pages = (url for url in urls if not is_index_address(url))
    sizes = Counter(folder for url in pages for folder in _folders(url))
    around = (_own_folder(page_url), *sections_around(page_url))
    own = next((folder for folder in around if sizes[folder]), "")
    if own and (own == around[0] or _POSTS_FOLDER.search(own)):
        return own
    named = (f for f, _ in sizes.most_common() if f.startswith(own) and _POSTS_FOLDER.search(f))
    return next(named, own)


def _own_folder(url: str) -> str:
    """The folder that a page would be the index of: /blog/ for /blog.html and /blog/page/2."""
    return re.sub(r"/(?:index\.\w+|page/\d+/?)?$|\.html?$", "", _split(url).path) + "/"


def _folders(url: str) -> Iterator[str]:
    """The folders that a page lies in, outermost first."""
    folder = "/"
    for name in _own_folder(url).split("/")[1:-2][:_FOLDER_LEVELS]:
        yield (folder := f"{folder}{name}/")


def _split(url: str) -> SplitResult:
    """The address's parts, with any route taken for the rest of its path."""
    if route := ROUTE.search(url):
        url = f"{url[: route.start()].partition('?')[0].rstrip('/')}/{route[1]}"
    return urlsplit(url)
