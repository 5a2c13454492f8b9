"""Measures every element and link of a page once, so that guesses about them come cheap."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from bs4 import Tag

from collection.extraction.listings.labels import is_date, is_prompt, mentions_date, word_count
from collection.extraction.listings.markup import (
    INLINE_TAGS,
    Markup,
    attribute,
    elements_in,
    name_words,
    page_key,
    text,
)
from collection.extraction.listings.selector_parts import selector_parts
from collection.extraction.listings.titles import is_title_element

# Such classes describe the element's contents or neighbours: has-sidebar, tag-social, and so on.
_DESCRIBES_OTHERS = re.compile(r"(?:tag|category|has|with|no|elementor)[-_]|.*[:\[]")


@dataclass(slots=True, eq=False)
class Box:
    """An element, with totals for all that it holds."""

    element: Tag
    parent: Box | None
    parts: Mapping[str, float]
    words: frozenset[str]  # of its classes and id
    first_link: int
    in_link: bool
    links: int = 0
    prose: int = 0  # characters outside links
    own_prose: int = 0  # the same, without its children's
    characters: int = 0
    dates: int = 0
    images: int = 0
    titles: int = 0
    headlines: int = 0  # links that are, hold or sit in a title

    def ancestors(self) -> Iterator[Box]:
        box = self.parent
        while box and box.parent:
            yield box
            box = box.parent


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    position: int
    box: Box
    url: str
    post: str  # the same for every link to one page
    is_headline: bool
    words: int  # in its text, unless that is only a date or "Read more"


@dataclass(slots=True)
class Measures:
    page: Markup
    boxes: dict[int, Box] = field(default_factory=dict)  # by the element's id(), in page order
    links: list[Link] = field(default_factory=list)
    by_part: defaultdict[str, list[Box]] = field(default_factory=lambda: defaultdict(list))

    @property
    def root(self) -> Box:
        return next(iter(self.boxes.values()))

    def box(self, element: Tag) -> Box:
        return self.boxes[id(element)]


def measure(page: Markup) -> Measures:
    measures = Measures(page)
    for node in page.soup.descendants:
        parent = measures.boxes.get(id(node.parent))
        if isinstance(node, Tag):
            _add_element(measures, node, parent)
        elif parent and parent.element.name != "title" and (line := " ".join(str(node).split())):
            parent.characters += len(line)
            parent.own_prose += 0 if parent.in_link else len(line)
            parent.dates += mentions_date(line)
    _add_up(list(measures.boxes.values()))
    return measures


def _add_element(measures: Measures, element: Tag, parent: Box | None) -> None:
    words = _own_words(f"{attribute(element, 'class')} {attribute(element, 'id')}")
    in_link = element.name == "a" or bool(parent and parent.in_link)
    box = Box(element, parent, selector_parts(element), words, len(measures.links), in_link)
    box.dates = element.name == "time" or "date" in words
    box.images = element.name == "img"
    box.titles = is_title_element(element)
    measures.boxes[id(element)] = box
    for part in box.parts:
        measures.by_part[part].append(box)
    if element.name == "a" and (url := measures.page.target(element)):
        label = text(element)
        length = 0 if is_prompt(label) or is_date(label) else word_count(label)
        link = Link(len(measures.links), box, url, page_key(url), _is_headline(element), length)
        measures.links.append(link)
        box.links, box.headlines = 1, link.is_headline


@lru_cache(maxsize=4096)
def _own_words(names: str) -> frozenset[str]:
    own = (name for name in names.split() if not _DESCRIBES_OTHERS.match(name))
    return frozenset(word for name in own for word in name_words(name))


def _is_headline(link: Tag) -> bool:
    parent = link.parent
    grandparent = parent.parent if parent else None
    if grandparent and parent and parent.name in INLINE_TAGS and is_title_element(grandparent):
        return True
    nearby = [parent, *elements_in(link)]
    return any(element and is_title_element(element) for element in nearby)


def _add_up(boxes: list[Box]) -> None:
    for box in reversed(boxes):
        box.prose += box.own_prose
        if parent := box.parent:
            parent.links += box.links
            parent.prose += box.prose
            parent.characters += box.characters
            parent.dates += box.dates
            parent.images += box.images
            parent.titles += box.titles
            parent.headlines += box.headlines
