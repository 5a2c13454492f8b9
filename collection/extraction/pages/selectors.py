"""Applies the selectors that an editor wrote for a source's article pages."""

from collections.abc import Mapping
from datetime import datetime

from bs4 import BeautifulSoup, Tag

from collection.extraction.credits import author_names
from collection.extraction.html.fragments import html_to_text
from collection.extraction.html.soup import make_soup
from collection.extraction.html.tree import parse
from collection.extraction.pages.authors import names_in
from collection.extraction.pages.date_text import read_date
from collection.extraction.results import ExtractedPage
from collection.extraction.selectors import selector_error


def select(html: bytes, selectors: Mapping[str, str]) -> tuple[bytes, ExtractedPage]:
    """The markup that `remove` leaves, if it removed any, and what the other selectors give."""
    soup = make_soup(parse(html))
    found = {key: _matching(soup, selector) for key, selector in selectors.items()}
    # These come first, since an editor may both read a byline and remove it from the text.
    title = next(filter(None, map(_value, found.get("title", ()))), "")
    published_at = next(filter(None, map(_date, found.get("published", ()))), None)
    credits = [credit for credit in map(_value, found.get("author", ())) if credit]
    authors = names_in(credits) or author_names(credits[:1])

    removed = found.get("remove", [])
    for element in removed:
        element.clear()
    content = _outermost(found.get("content", []), soup)
    text = html_to_text("".join(map(_as_fragment, content)))

    usable = {"content": text, "title": title, "published": published_at, "author": authors}
    matches = {key: len(found[key]) if usable.get(key, True) else 0 for key in found}
    remainder = str(soup).encode() if removed else b""
    return remainder, ExtractedPage(text, title, published_at, authors, matches)


def _matching(soup: BeautifulSoup, selector: str) -> list[Tag]:
    # A broken selector shows as one that matches nothing, and the article is still read.
    return [] if selector_error(selector) else list(soup.select(selector))


def _value(element: Tag) -> str:
    return " ".join((html_to_text(str(element)) or str(element.get("content", ""))).split())


def _date(element: Tag) -> datetime | None:
    stamped = element.select_one("time[datetime]") or element
    texts = (stamped.get("datetime"), element.get("content"), _value(element), element.get("title"))
    return next(filter(None, (read_date(str(text)) for text in texts if text)), None)


def _outermost(elements: list[Tag], soup: BeautifulSoup) -> list[Tag]:
    """Those that are still on the page, and not inside another of them."""
    chosen = set(map(id, elements))
    ancestries = ({id(parent) for parent in element.parents} for element in elements)
    return [
        element
        for element, ancestors in zip(elements, ancestries, strict=True)
        if id(soup) in ancestors and chosen.isdisjoint(ancestors)
    ]


def _as_fragment(element: Tag) -> str:
    """The parser drops a table's parts when they stand outside one."""
    wrapper = "table" if element.name in ("tbody", "thead", "tr", "td", "th") else "div"
    return f"<{wrapper}>{element}</{wrapper}>"
