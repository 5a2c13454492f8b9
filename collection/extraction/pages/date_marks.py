"""The elements that a page marks as holding a date."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from collection.extraction.pages.byline import byline_regions
from collection.extraction.pages.date_lines import REVISION
from collection.extraction.pages.scan import Scan

MAX_CANDIDATES = 20
MAX_ASIDE_DEPTH = 6
MAX_LABEL_CHARS = 16
MAX_CARD_DEPTH = 3
MAX_CARD_CHARS = 600

PUBLICATION = "[itemprop~=datePublished], time[pubdate], .pubdate, .published, .dt-published"
ANY_DATE = "[class*=date i]:not([class*=update i], html, body), [class*=datum i]"

_ASIDE = re.compile(r"(?:^| )(?:comment|sidebar)|related|teaser|recent|popular", re.IGNORECASE)


def beside_headline(scan: Scan) -> Iterator[str]:
    times = (region.node.css_first("time[datetime]") for region in byline_regions(scan))
    return (stated(node) for node in times if node and _may_be_own(node))


def find(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    return list(filter(_may_be_own, tree.css(selector)[:MAX_CANDIDATES]))


def outside_cards(marks: list[LexborNode]) -> Iterator[LexborNode]:
    return (mark for mark in marks if not _is_on_card(mark))


def stated(node: LexborNode) -> str:
    attrs = node.attrs
    return attrs.get("datetime") or attrs.get("content") or attrs.get("title") or node.text()


def _may_be_own(node: LexborNode) -> bool:
    return not _is_revision(node) and not _is_aside(node)


def _is_revision(node: LexborNode) -> bool:
    names = f"{node.attrs.get('class')} {node.attrs.get('itemprop')} {node.text().lstrip()[:12]}"
    if label := node.prev:
        names += f" {label.text().rstrip()[-MAX_LABEL_CHARS:]}"
    return "publish" not in names.lower() and bool(REVISION.search(names))


def _is_aside(node: LexborNode) -> bool:
    """In a comment, a sidebar or a teaser, whose date is not the article's."""
    return any(
        around.tag in ("aside", "nav") or _ASIDE.search(around.attributes.get("class") or "")
        for around in _ancestors(node, MAX_ASIDE_DEPTH)
    )


def _is_on_card(node: LexborNode) -> bool:
    """Beside the linked title of another article."""
    return any(
        around.tag == "a"
        or (around.css_first(":is(h2, h3, h4, h5) a") and len(around.text()) < MAX_CARD_CHARS)
        for around in _ancestors(node, MAX_CARD_DEPTH)
    )


def _ancestors(node: LexborNode, depth: int) -> Iterator[LexborNode]:
    for _ in range(depth):
        if (parent := node.parent) is None or parent.tag == "body":
            return
        yield (node := parent)
