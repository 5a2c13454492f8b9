"""Tells an article's title from its site's name."""

import re
from urllib.parse import urlsplit

from collection.extraction.pages.declarations import Declarations
from collection.extraction.pages.scan import Scan
from collection.extraction.pages.words import folded, words

MAX_TITLE_CHARS = 300
MIN_SHARED_WORDS = 0.4  # of a headline that is worded unlike the declared title

_SEPARATOR = re.compile(r"( [|·•»«–—-] | :: |｜)")


def declared_titles(declared: Declarations) -> list[str]:
    titles = [*declared.meta("og:title", "twitter:title"), declared.window_title]
    return [title[:MAX_TITLE_CHARS] for title in titles if title]


def title_parts(title: str) -> list[str]:
    return _SEPARATOR.split(title)[::2]


def find_title(scan: Scan, declared: Declarations, url: str) -> str:
    """The headline that a reader sees, if it is one; else the declared title."""
    site_names = _site_names(declared, url)
    titles = [_without_site(title, site_names) for title in declared_titles(declared)]
    title = next(filter(None, titles), "")
    if scan.headline is not None:
        block = scan.blocks[scan.headline]
        headline = " ".join(block.text.split())
        is_plausible = len(headline) <= MAX_TITLE_CHARS and _squeezed(headline) not in site_names
        if is_plausible and (not title or _agrees(headline, titles)):
            return _without_kicker(headline, titles)
    return title or declared.window_title[:MAX_TITLE_CHARS]


def _without_kicker(headline: str, titles: list[str]) -> str:
    """Headings often hold a label or a date as well as the title."""
    fitting = (t for t in titles if len(t) > len(headline) / 2 and headline.endswith(t))
    return max(fitting, key=len, default=headline)


def _agrees(headline: str, titles: list[str]) -> bool:
    own = set(words(headline))
    shared = own.intersection(words(" ".join(titles)))
    return len(own) > 3 or len(shared) > MIN_SHARED_WORDS * len(own)


def _site_names(declared: Declarations, url: str) -> set[str]:
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    names = [*declared.meta("og:site_name", "application-name"), host, *host.split(".")[:-1]]
    return set(map(_squeezed, names))


def _squeezed(name: str) -> str:
    return folded(name).replace(" ", "")


def _without_site(title: str, site_names: set[str]) -> str:
    pieces = _SEPARATOR.split(title)  # parts, with the separators between them
    if _squeezed(pieces[0]) in site_names:
        del pieces[:2]
    elif len(pieces) > 1 and (_squeezed(pieces[-1]) in site_names or "|" in pieces[-2]):
        pieces = pieces[:-2] if len(pieces[0]) >= len(pieces[-1]) / 2 else pieces[2:]
    return "".join(pieces)
