"""Spots menus and the like on sight. They are most of a page's elements, and not worth walking."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from collection.extraction.pages.blocks import Skips
from collection.extraction.pages.hints import Hint, hint_of_names

_FURNITURE = re.compile(
    r"menu|nav|dropdown|footer|social|share|sharing|related|recommend|comment|sidebar|widget"
    r"|modal|popup|cookie|newsletter|search|breadcrumb|trending|popular"
)
_UNSEEN = re.compile(r"sr-only|screen-?reader|visually-?hidden|mw-editsection|headerlink")
# Names mislead, and an unclosed <nav> can swallow the rest of the page.
_SIGNS_OF_AN_ARTICLE = "h1, main, p + p, br + br"


def _holds_no_article(node: LexborNode) -> bool:
    return node.css_first(_SIGNS_OF_AN_ARTICLE) is None


def _is_furniture(node: LexborNode) -> bool:
    attributes = node.attributes
    named = _names_furniture(attributes.get("class")) or _names_furniture(attributes.get("id"))
    return named and _holds_no_article(node)


@lru_cache(maxsize=4096)
def _names_furniture(names: str | None) -> bool:
    return bool(names and _FURNITURE.search(names.lower()) and hint_of_names(names) > Hint.BODY)


def _is_unseen(node: LexborNode) -> bool:
    """Words for screen readers, which would land in the middle of a sentence."""
    names = node.attributes.get("class")
    return bool(names and _UNSEEN.search(names))


SKIPS: Skips = {
    **dict.fromkeys(("aside", "form", "nav"), _holds_no_article),
    **dict.fromkeys(("div", "footer", "ol", "section", "ul"), _is_furniture),
    "span": _is_unseen,
}
