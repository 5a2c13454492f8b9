"""Finds what surrounds a page's content: menus, sidebars, footers and "most read" boxes."""

import re

from collection.extraction.listings.markup import attribute, text, vocabulary
from collection.extraction.listings.measures import Box, Measures
from collection.extraction.listings.selector_parts import POST_WORDS

_TAGS = vocabulary("aside footer header nav")
_ROLES = vocabulary("banner complementary contentinfo menu navigation")
_WORDS = vocabulary(
    "aside blogroll breadcrumb breadcrumbs comments dropdown footer masthead megamenu menu nav "
    "navbar navigation pager pagination popular rail recommended related share sidebar social "
    "submenu ticker toc trending widget widgets"
)
_SIDE_HEADING = re.compile(
    r"popul[aä]|most (?:read|viewed|commented|shared)|trending|related|recommended|also like"
    r"|top posts|blogroll|comments|meistgelesen|beliebt|más leíd|plus lus|популярн|人気|热门",
    re.IGNORECASE,
)
_LONGEST_SIDE_HEADING = 30
_MAIN_COLUMN_SHARE = 0.5  # of the page's unlinked text


def find_boilerplate(measures: Measures) -> set[Box]:
    boilerplate: set[Box] = set()
    for box in measures.boxes.values():
        if box.element.name in ("html", "body", "main") or box.element.get("role") == "main":
            continue
        if box.parent in boilerplate or (_is_named(box) and not _is_main_column(measures, box)):
            boilerplate.add(box)
        elif _is_side_heading(box):
            boilerplate.update(_headed_by(measures, box))
    return boilerplate


def _is_named(box: Box) -> bool:
    element = box.element
    if "header" in box.words and box.words.isdisjoint(POST_WORDS):
        return True
    return element.name in _TAGS or attribute(element, "role") in _ROLES or bool(box.words & _WORDS)


def _is_main_column(measures: Measures, box: Box) -> bool:
    """Wrappers have names like content-sidebar-wrap, and some themes call the posts a widget."""
    holds_most_text = box.prose > measures.root.prose * _MAIN_COLUMN_SHARE
    return holds_most_text and box.element.name not in ("nav", "footer")


def _is_side_heading(box: Box) -> bool:
    is_heading = box.titles and not box.links and box.characters <= _LONGEST_SIDE_HEADING
    return bool(is_heading and _SIDE_HEADING.search(text(box.element)))


def _headed_by(measures: Measures, heading: Box) -> list[Box]:
    """The element after the heading, and the run of like elements that it starts."""
    run: list[Box] = []
    for box in (measures.boxes.get(id(node)) for node in heading.element.next_siblings):
        if box and (not box.links or (run and box.parts != run[0].parts)):
            break
        run += [box] if box else []
    return run
