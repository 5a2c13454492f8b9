"""A parsed listing page, and where its links lead."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from bs4 import BeautifulSoup, Tag

from collection.extraction.addresses import ROUTE
from collection.extraction.documents import Document
from collection.extraction.html import tree
from collection.extraction.html.notation import spell_out
from collection.extraction.html.soup import make_soup
from processing.text.links import absolute_url, canonical_url, page_address

INLINE_TAGS = frozenset({"b", "code", "em", "font", "i", "span", "strong"})
_RECENT = 4096  # names and addresses repeat throughout a page
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@dataclass(frozen=True, slots=True)
class Markup:
    soup: BeautifulSoup
    url: str
    base: str
    _targets: dict[str, str] = field(default_factory=dict)

    def target(self, link: Tag) -> str:
        """The other web page that a link leads to, or ""."""
        href = attribute(link, "href")
        if href not in self._targets:
            is_in_page = href.startswith("#") and not ROUTE.match(href)
            is_placeholder = is_in_page or "{{" in href  # a script fills it in
            url = "" if is_placeholder else absolute_url(href, self.base)
            self._targets[href] = url if url and page_key(url) != page_key(self.url) else ""
        return self._targets[href]


def parse(document: Document) -> Markup:
    parsed = tree.parse(document.utf8())
    spell_out(parsed, keep_links=True)
    soup = make_soup(parsed)
    base = soup.find("base", href=True)
    declared = absolute_url(attribute(base, "href"), document.url) if base else ""
    return Markup(soup, document.url, declared or document.url)


@lru_cache(maxsize=_RECENT)
def page_key(url: str) -> str:
    """A page's address, without tracking and with any route that a script reads."""
    route = ROUTE.search(url)
    address = page_address(canonical_url(url)).removesuffix("/index.html")
    return f"{address}{route[0] if route else '#'}"


def attribute(element: Tag, name: str) -> str:
    if not (value := element.attrs.get(name)):
        return ""
    return (value if isinstance(value, str) else " ".join(value)).strip()


def text(element: Tag) -> str:
    return " ".join(element.get_text().split())


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def child_elements(element: Tag) -> list[Tag]:
    return [node for node in element.contents if isinstance(node, Tag)]


def elements_in(element: Tag) -> list[Tag]:
    """The element and all below it, in page order. Several times faster than find_all()."""
    return [element, *(node for node in element.descendants if isinstance(node, Tag))]


@lru_cache(maxsize=_RECENT)
def name_words(name: str) -> tuple[str, ...]:
    """The words in a class or id, however it is cased: postCard__title has three."""
    return tuple(word.lower() for word in _WORD.findall(name))
