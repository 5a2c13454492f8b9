"""Parses HTML for the selectors that editors write."""

from typing import Any

from bs4 import BeautifulSoup
from bs4.builder import HTMLTreeBuilder
from selectolax.lexbor import LexborNode

from collection.extraction.html import tree

_NOT_PROSE = frozenset({"script", "style", "svg"})


def make_soup(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, builder=_BrowserTreeBuilder())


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
