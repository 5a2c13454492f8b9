"""What a page says of its site: the name, the feeds, and whether it is only a script's shell."""

import re
from urllib.parse import urlsplit

from collection.extraction.listings.markup import Markup, attribute, host, text
from collection.extraction.listings.outline import Outline

_LONGEST_NAME = 60
_TITLE_BREAK = re.compile(r" (?:[-–—|·•»«›/\\~]|::) |: |\|")
_SECTION_NAME = re.compile(
    r"(?:(?:the|our|all|latest|recent) )?(?:home(?: ?page)?|index|welcome|blog(?: posts)?|posts|news(?:room)?"
    r"|articles|archives?|press(?: releases)?|updates|writing|startseite|accueil|inicio|блог|главная"
    r"|page \d+(?: of \d+)?|untitled)",
    re.IGNORECASE,
)
_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json|^(?:text|application)/(?:xml|json)$")
_FEED_ADDRESS = re.compile(
    r"/(?:feed|rss2?|atom)(?:/(?:rss2?|atom))?(?:\.(?:xml|php|aspx|json))?/?(?:\?|$)|\.(?:rss|atom)(?:\?|$)"
    r"|(?:feed|rss|atom|index)[\w-]{0,20}\.xml(?:\?|$)|[?&](?:feed|format)=(?:rss|atom)|/feeds/posts/default",
    re.IGNORECASE,
)
_NOT_POSTS = re.compile(
    r"/comments?(?:[/.?]|$)|comments?[-_]?(?:feed|rss|atom)|oembed|wp-json|rest_route|sitemap",
    re.IGNORECASE,
)
_COMMENTS_TITLE = re.compile(
    r"\bcomments? (?:feed|rss|on|for)|\bcomments\W*$|kommentar|commentaires|comentarios|commenti\b|комментари",
    re.IGNORECASE,
)
_MOUNT_POINT = re.compile(r"root|app|__next|__nuxt|___gatsby|svelte|[\w-]+-(?:root|app)")
_PLACEHOLDER_WORDS = frozenset({"loader", "loading", "skeleton", "spinner"})
_WAITING = re.compile(r"javascript|\bloading\b|\{\{", re.IGNORECASE)
_NEARLY_BLANK = 10  # characters
_SHELL_TEXT = 600  # characters, outside menus and footers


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
    """The part that the host echoes; else a home page's title starts with it and others end so."""
    for name in sorted(names, key=len):
        letters = "".join(filter(str.isalnum, name.lower()))
        if len(letters) > 2 and letters in host(url).replace("-", "").replace(".", ""):
            return name
    return names[0] if is_declared or urlsplit(url).path in ("", "/") else names[-1]


def feed_urls(page: Markup) -> tuple[str, ...]:
    """Declared feeds, those of this very section first, then feeds that the page links to."""
    declared, linked = [], []
    for link in page.soup.find_all(["link", "a"], href=True):
        url = page.target(link)
        if link.name == "link":
            kind = attribute(link, "type").lower().partition(";")[0]
            is_feed = "alternate" in attribute(link, "rel").lower() and _FEED_TYPE.search(kind)
            is_feed = is_feed and ("+" in kind or _FEED_ADDRESS.search(url))
        else:
            is_feed = _FEED_ADDRESS.search(url) and host(url) == host(page.url)
        if not (url and is_feed) or _NOT_POSTS.search(url):
            continue
        if not _COMMENTS_TITLE.search(f"{attribute(link, 'title')} {text(link)}"):
            (declared if link.name == "link" else linked).append(url)
    section = urlsplit(page.url).path.rstrip("/") + "/"
    for urls in (declared, linked):
        urls.sort(key=lambda url: not urlsplit(url).path.startswith(section))
    return tuple(dict.fromkeys(declared + linked))


def is_script_shell(outline: Outline) -> bool:
    """Whether the page says little, and shows signs of waiting for a script to fill it."""
    boxes = outline.boxes.values()
    if not outline.by_hook.get("script"):
        return False
    content = [box for box in boxes if not box.is_furniture]
    if sum(box.own_prose for box in content) > _SHELL_TEXT:
        return False
    return next(iter(boxes)).characters < _NEARLY_BLANK or any(
        box.words & _PLACEHOLDER_WORDS
        or (
            box.own_prose
            and any(_WAITING.search(s) for s in box.element.contents if isinstance(s, str))
        )
        or (
            not box.characters
            and (
                box.element.name == "main"
                or _MOUNT_POINT.fullmatch(attribute(box.element, "id") or box.element.name)
            )
        )
        for box in content
    )
