"""Tells an article's title from its site's name."""

import re

from collection.extraction.pages.declarations import Declarations
from collection.extraction.pages.scan import Scan
from collection.extraction.pages.words import squeezed
from processing.text.links import host

MAX_TITLE_CHARS = 300

_HOME = re.compile(r"/|https?://[^/?]+/?")
_SEPARATOR = re.compile(r"( [|·•»«–—-] | :: |｜)")


def declared_titles(declared: Declarations) -> list[str]:
    titles = [*declared.meta("og:title", "twitter:title"), declared.window_title]
    return [title[:MAX_TITLE_CHARS] for title in titles if title]


def title_parts(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


def find_site_names(declared: Declarations, url: str) -> set[str]:
    """What the site calls itself, squeezed: in meta tags, its domain and its logo."""
    domain = host(url)
    links = (child for h1 in declared.top_headings for child in h1.iter() if child.tag == "a")
    logos = [a.text() for a in links if _HOME.fullmatch(a.attrs.get("href") or "")]
    names = [*declared.meta("og:site_name", "application-name"), domain, *domain.split(".")[:-1]]
    return set(map(squeezed, names + logos))


def find_title(scan: Scan, declared: Declarations, site_names: set[str]) -> str:
    """The headline that a reader sees; without one, the declared title."""
    titles = [_without_site(title, site_names) for title in declared_titles(declared)]
    if scan.headline is not None:
        headline = " ".join(scan.blocks[scan.headline].text.split())
        if len(headline) <= MAX_TITLE_CHARS:
            return _without_kicker(headline, titles)
    return next(filter(None, titles), declared.window_title[:MAX_TITLE_CHARS])


def _without_kicker(headline: str, titles: list[str]) -> str:
    """Headings often hold a label or a date as well as the title."""
    fitting = (t for t in titles if len(t) > len(headline) / 2 and headline.endswith(t))
    return max(fitting, key=len, default=headline)


def _without_site(title: str, site_names: set[str]) -> str:
    pieces = _SEPARATOR.split(title)  # parts, with the separators between them
    if squeezed(pieces[0]) in site_names:
        del pieces[:2]
    elif len(pieces) > 1 and (squeezed(pieces[-1]) in site_names or "|" in pieces[-2]):
        pieces = pieces[:-2] if len(pieces[0]) >= len(pieces[-1]) / 2 else pieces[2:]
    return "".join(pieces)
