"""A parsed listing page, and where its links lead."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.builder import HTMLTreeBuilder
from selectolax.lexbor import LexborNode

from collection.extraction.documents import Document
from collection.extraction.pages import tree
from processing.text.links import absolute_url, canonical_url

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
INLINE_TAGS = frozenset({"b", "code", "em", "font", "i", "span", "strong"})
_NOT_PROSE = frozenset({"script", "style", "svg"})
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
            is_placeholder = href.startswith("#") or "{{" in href  # a script fills it in
            url = "" if is_placeholder else absolute_url(href, self.base)
            self._targets[href] = url if url and page_key(url) != page_key(self.url) else ""
        return self._targets[href]


def parse(document: Document) -> Markup:
    soup = BeautifulSoup(document.text(), builder=_BrowserTreeBuilder())
    base = soup.find("base", href=True)
    declared = absolute_url(attribute(base, "href"), document.url) if base else ""
    return Markup(soup, document.url, declared or document.url)


@lru_cache(maxsize=_RECENT)
def page_key(url: str) -> str:
    """What the spellings of one page's address have in common."""
    parts = urlsplit(canonical_url(url))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    path = parts.path.removesuffix("index.html").rstrip("/")
    return f"{parts.netloc.lower().removeprefix('www.')}{path}?{parts.query}#{route}"


@lru_cache(maxsize=_RECENT)
def host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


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


class _BrowserTreeBuilder(HTMLTreeBuilder):
    """Gives BeautifulSoup the tree that editors see in their browser's inspector.

    Its lxml builder adds no <tbody> and moves blocks out of links and headings.
    """

    def feed(self, markup: Any) -> None:
        soup = self.soup
        assert soup is not None
        pending: list[LexborNode | str | None] = [tree.parse(markup).root]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                soup.handle_endtag(node)
            elif node is not None and node.is_text_node:
                soup.handle_data(node.text_content or "")
            elif node is not None and node.is_element_node and (name := node.tag):
                attributes = {key: value or "" for key, value in node.attributes.items()}
                soup.handle_starttag(name, None, None, attributes)
                pending.append(name)
                if name not in _NOT_PROSE:
                    pending.extend(reversed(list(node.iter(include_text=True))))
