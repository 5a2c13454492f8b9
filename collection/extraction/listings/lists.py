"""Sorts a page's links into lists of like links, and gathers the features that each list shows."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from collection.extraction.addresses import address_shape
from collection.extraction.listings.cards import Card, find_cards
from collection.extraction.listings.features import (
    TITLE_CHARACTERS,
    WEIGHTS,
    LinkFeature,
    features_for,
    leads_to_index,
)
from collection.extraction.listings.measures import Box, Link, Measures
from collection.extraction.listings.titles import is_title_element
from processing.text.links import host

_LINKS_JUDGED = 30  # of each list
_LABEL_WORDS = 2.5  # on average; titles are longer
_CARDS_IN_A_ROW = 3
_LINKS_IN_A_CARD = 8


@dataclass(frozen=True, slots=True, eq=False)
class LinkList:
    """Links that sit in the same markup, one for each page that they lead to."""

    links: tuple[Link, ...]
    cards: tuple[Box, ...]
    markup: tuple[str, str]  # of the link and its parent
    posts: frozenset[str]
    features: dict[LinkFeature, float]  # the share of its links that show each
    text_share: float  # how much of the page's text is on its cards, beside the titles

    @property
    def quality(self) -> float:
        return sum(WEIGHTS[feature] * share for feature, share in self.features.items())

    def shows(self, feature: LinkFeature) -> bool:
        return self.features[feature] >= 0.5


def link_lists(measures: Measures, boilerplate: Container[Box]) -> list[LinkList]:
    return [
        _judge(measures, links, boilerplate)
        for alike in _by_markup(measures)
        for links in _titles_apart_from_labels(alike, host(measures.page.url))
    ]


def _by_markup(measures: Measures) -> Iterable[list[Link]]:
    paths: dict[tuple[int, str], int] = {}
    path_of: dict[Box | None, int] = {None: -1}
    for box in measures.boxes.values():
        if box.links:
            path_of[box] = paths.setdefault((path_of[box.parent], _step(measures, box)), len(paths))
    groups: defaultdict[int, list[Link]] = defaultdict(list)
    for link in measures.links:
        groups[path_of[link.box]].append(link)
    return groups.values()


def _step(measures: Measures, box: Box) -> str:
    """The tag and its first stable class, unless that seems to vary from card to card."""
    tag = box.element.name
    name = next((part for part in box.parts if "." in part or "[class" in part), "")
    if is_title_element(box.element):
        return f"{tag} title {name}"
    row = box.parent or box
    is_titled_card = box.headlines == 1 and row.headlines >= _CARDS_IN_A_ROW
    is_bare_card = box.links == 1 and row.links >= _CARDS_IN_A_ROW
    is_one_off = bool(name) and len(measures.by_part[name]) == 1
    return tag if is_titled_card or (is_bare_card and is_one_off) else tag + name


def _titles_apart_from_labels(links: list[Link], site: str) -> Iterator[list[Link]]:
    """Plain markup may set a category or an author just as it sets the title."""
    by_shape: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links:
        by_shape[address_shape(link.url)].append(link)
    groups: defaultdict[tuple[bool, bool], dict[str, Link]] = defaultdict(dict)
    for alike in by_shape.values():
        words = fmean(link.words for link in alike)
        are_labels = not words or (words < _LABEL_WORDS and not alike[0].is_headline)
        for link in alike:
            is_index = leads_to_index(link) and host(link.url) == site
            groups[are_labels, is_index].setdefault(link.post, link)
    return (sorted(group.values(), key=lambda link: link.position) for group in groups.values())


def _judge(measures: Measures, links: list[Link], boilerplate: Container[Box]) -> LinkList:
    cards = find_cards((link.post, link.box.element) for link in links)
    boxes = [_lone_card(measures, c) if len(links) == 1 else measures.box(c.edge) for c in cards]
    rows = Counter(box.parent for box in boxes)
    seen = [
        features_for(measures, link, box, rows[box.parent], boilerplate)
        for link, box in zip(links[:_LINKS_JUDGED], boxes, strict=False)
    ]
    beyond_titles = sum(max(box.characters - TITLE_CHARACTERS, 0) for box in boxes)
    first = links[0].box
    return LinkList(
        links=tuple(links),
        cards=tuple(boxes),
        markup=(_step(measures, first), _step(measures, first.parent or first)),
        posts=frozenset(link.post for link in links),
        features={feature: fmean(each[feature] for each in seen) for feature in LinkFeature},
        text_share=beyond_titles / (measures.root.characters or 1),
    )


def _lone_card(measures: Measures, card: Card) -> Box:
    """With no like link to bound it, a card ends before a second headline or a crowd of links."""
    box = measures.box(card.link)
    for ring in map(measures.box, card.rings[1:]):
        meets_headline = box.titles and ring.headlines > box.headlines
        is_crowded = ring.links > _LINKS_IN_A_CARD and ring.element.name != "article"
        if meets_headline or is_crowded:
            break
        box = ring
    return box
