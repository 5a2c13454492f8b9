"""Spots menus and the like on sight. They are most of a page's elements, and not worth walking."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from collection.extraction.html.blocks import Skips
from collection.extraction.pages.features import BOILERPLATE_FEATURES, Feature, feature_of_names

_SKIPPED_NAMES = re.compile(
    r"menu|nav|dropdown|footer|social|share|sharing|related|recommend|comment|sidebar|widget"
    r"|modal|popup|cookie|newsletter|search|breadcrumb|trending|popular|similar|pagination|toc"
    r"|table-of-contents|advert|banner|promo|cta|signup|login|respond|rating|tags"
)
_UNSEEN = re.compile(r"sr-only|screen-?reader|visually-?hidden|mw-editsection|headerlink")
# Names mislead, and an unclosed <nav> can swallow the rest of the page.
_LANDMARKS = "h1, main"
_ARTICLE_MARKUP = f"{_LANDMARKS}, p + p, br + br"


def _holds_no_article(node: LexborNode) -> bool:
    return node.css_first(_ARTICLE_MARKUP) is None


def _is_boilerplate(node: LexborNode) -> bool:
    selector = _counterevidence(node.attrs.get("class")) or _counterevidence(node.id)
    return bool(selector) and node.css_first(selector) is None


@lru_cache(maxsize=4096)
def _counterevidence(names: str | None) -> str:
    """For the names of boilerplate, a selector for what would prove them wrong."""
    if not names or not _SKIPPED_NAMES.search(names.lower()):
        return ""
    if (feature := feature_of_names(names)) not in BOILERPLATE_FEATURES:
        return ""
    is_thread = (
        feature is Feature.FOREIGN and "comment" in names.lower()
    )  # it has paragraphs by right
    return _LANDMARKS if is_thread else _ARTICLE_MARKUP


def _is_unseen(node: LexborNode) -> bool:
    """Words for screen readers, which would land in the middle of a sentence."""
    return _names_unseen(node.attrs.get("class"))


@lru_cache(maxsize=4096)
def _names_unseen(names: str | None) -> bool:
    return bool(names and _UNSEEN.search(names))


def _stands_alone(node: LexborNode) -> bool:
    """A button in mid-sentence is one of its words, such as a term that opens a glossary."""
    before, after = node.prev, node.next
    in_sentence = any(side and (side.text_content or "").strip() for side in (before, after))
    return not in_sentence and _holds_no_article(node)


SKIPS: Skips = {
    **dict.fromkeys(("aside", "footer", "form", "nav"), _holds_no_article),
    **dict.fromkeys(("div", "ol", "section", "ul"), _is_boilerplate),
    "button": _stands_alone,
    "span": _is_unseen,
}
