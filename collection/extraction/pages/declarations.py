"""What a page declares about itself, in its title, meta tags and JSON-LD."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

_DECLARING = 'meta, h1, link[rel=canonical], script[type="application/ld+json"]'
_ARTICLE_TYPES = ("Article", "Posting", "Report", "Recipe", "Review", "Episode", "HowTo")


class Declarations:
    """Each part is read when it is first asked for."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._elements: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
        for node in tree.css(_DECLARING):  # in one search, since each pass over a tree is slow
            self._elements[node.tag].append(node)

    def meta(self, *names: str) -> list[str]:
        """The contents of the meta tags with these names, in the order of the names."""
        return [plain(content) for name in names for content in self._meta.get(name, ())]

    def meta_like(self, name: re.Pattern[str]) -> list[str]:
        return self.meta(*filter(name.search, self._meta))

    def linked_data(self, key: str) -> list[Any]:
        """What JSON-LD gives under this key: for the article first, then for its page."""
        return [thing[key] for thing in self._subjects if thing.get(key)]

    def resolve(self, thing: dict[str, Any]) -> dict[str, Any]:
        """The full description of something that JSON-LD mentions only by its id."""
        return thing if "name" in thing else self._named.get(str(thing.get("@id")), thing)

    @cached_property
    def window_title(self) -> str:
        title = self._tree.css_first("title:not(svg title)")
        return " ".join(title.text().split()) if title else ""

    @cached_property
    def language(self) -> str:
        root = self._tree.root
        return (root.attributes.get("lang") or "").lower() if root else ""

    @property
    def canonical_link(self) -> str:
        return next((link.attrs.get("href") or "" for link in self._elements["link"]), "")

    @property
    def has_article(self) -> bool:
        """Whether JSON-LD describes one article. A listing's may describe each of its posts."""
        kinds = (str(thing.get("@type")) for thing in self._things)
        return sum(any(t in kind for t in _ARTICLE_TYPES) for kind in kinds) == 1

    @property
    def top_headings(self) -> list[LexborNode]:
        return self._elements["h1"]

    @cached_property
    def _meta(self) -> dict[str, list[str]]:
        contents: dict[str, list[str]] = {}
        for node in self._elements["meta"]:
            tag = node.attributes
            name = tag.get("property") or tag.get("name") or tag.get("itemprop")
            if name and (content := tag.get("content")) and not content.isspace():
                contents.setdefault(name.lower(), []).append(content)
        return contents

    @cached_property
    def _things(self) -> list[dict[str, Any]]:
        things: list[dict[str, Any]] = []
        for script in self._elements["script"]:
            with suppress(ValueError, RecursionError):  # broken JSON-LD is common
                things += _flatten(json.loads(script.text(), strict=False))
        return things

    @cached_property
    def _named(self) -> dict[str, dict[str, Any]]:
        return {str(t["@id"]): t for t in self._things if "@id" in t and "name" in t}

    @cached_property
    def _subjects(self) -> list[dict[str, Any]]:
        typed = [(str(thing.get("@type")), thing) for thing in self._things]
        articles = [thing for kind, thing in typed if any(t in kind for t in _ARTICLE_TYPES)]
        return articles + [thing for kind, thing in typed if "Page" in kind]


def plain(value: object) -> str:
    """A declared string on one line. Many sites escape these twice."""
    return " ".join(unescape(value).split()) if isinstance(value, str) else ""


def _flatten(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from _flatten(item)
    elif isinstance(data, dict):
        yield data
        yield from _flatten(data.get("@graph"))
        yield from _flatten(data.get("mainEntity"))
