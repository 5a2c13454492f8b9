"""Parses HTML for the selectors that editors write."""

from typing import Any

from bs4 import BeautifulSoup
from bs4.builder import HTMLTreeBuilder
from selectolax.lexbor import LexborHTMLParser, LexborNode

_NOT_PROSE = frozenset({"script", "style", "svg"})


def make_soup(parsed: LexborHTMLParser) -> BeautifulSoup:
    return BeautifulSoup("", builder=_BrowserTreeBuilder(parsed))


class _BrowserTreeBuilder(HTMLTreeBuilder):
    """Gives BeautifulSoup the tree that editors see in their browser's inspector.

    Its lxml builder adds no <tbody> and moves blocks out of links and headings.
    """

    def __init__(self, parsed: LexborHTMLParser) -> None:
        super().__init__()
        self._parsed = parsed

    def feed(self, markup: Any) -> None:
        soup = self.soup
        assert soup is not None
        pending: list[LexborNode | str | None] = [self._parsed.root]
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
                if name not in _NOT_PROSE or attributes.get("type", "").startswith("math/"):
                    pending.extend(reversed(list(node.iter(include_text=True))))
