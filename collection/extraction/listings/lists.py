"""Sorts a page's links into lists of like links, and judges which list is the posts."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from collection.extraction.listings.addresses import address_shape, is_index_address
from collection.extraction.listings.cards import Card, find_cards
from collection.extraction.listings.clues import Clue, clues_for
from collection.extraction.listings.markup import page_key
from collection.extraction.listings.outline import Box, Link, Outline

_LINKS_JUDGED = 30  # of each list
_FULL_PAGE = 10  # posts; a longer list is hardly more convincing
_LENGTH_WEIGHT = 1.3
_KNOWN_POSTS_WEIGHT = 8.0
_KNOWN_SHAPE_WEIGHT = 2.0
_LEAST_QUALITY = 1.0
_COMPANION_QUALITY = 4.5
_MOST_FEATURED = 6


@dataclass(frozen=True, slots=True, eq=False)
class LinkList:
    """Links that sit in the same markup, one for each page that they lead to."""

    links: tuple[Link, ...]
    clues: dict[Clue, float]  # the share of its links that show each

    @property
    def quality(self) -> float:
        return sum(clue.weight * share for clue, share in self.clues.items())

    @property
    def posts(self) -> set[str]:
        return {link.post for link in self.links}

    def shows(self, clue: Clue) -> bool:
        return self.clues[clue] >= 0.5


def ranked_lists(outline: Outline, known_urls: Collection[str]) -> list[LinkList]:
    """The lists that may be the page's posts, likeliest first."""
    known = set(map(page_key, known_urls))
    shapes = set(map(address_shape, known_urls))

    def score(found: LinkList) -> float:
        length = len(found.links)
        recalled = len(found.posts & known) / min(length, len(known) or 1)
        alike = bool(shapes) and address_shape(found.links[-1].url) in shapes
        return (
            found.quality
            + _LENGTH_WEIGHT * math.log(min(length, _FULL_PAGE))
            + 0.2 * math.log(length)
            + _KNOWN_POSTS_WEIGHT * math.sqrt(recalled)
            + _KNOWN_SHAPE_WEIGHT * alike
        )

    lists = (_judge(outline, links) for links in _like_links(outline))
    likely = [found for found in lists if found.quality >= _LEAST_QUALITY or found.posts & known]
    return sorted(likely, key=score, reverse=True)


def companions(main: LinkList, lists: Sequence[LinkList]) -> Iterator[LinkList]:
    """Lists that hold more of the same posts in other markup, as featured posts are."""
    posts = main.posts
    shapes = {address_shape(link.url) for link in main.links}
    for other in lists:
        if other.posts <= posts or any(
            other.shows(c) and not main.shows(c) for c in _DISQUALIFYING
        ):
            continue
        same_shape = fmean(address_shape(link.url) in shapes for link in other.links) >= 0.5
        same_markup = _ending(other.links[0].box) == _ending(main.links[0].box)
        is_above = other.links[0].position < main.links[0].position
        is_featured = is_above and len(other.links) <= _MOST_FEATURED
        both_dated = other.shows(Clue.DATED) and main.shows(Clue.DATED)
        as_dated = other.shows(Clue.DATED) or not main.shows(Clue.DATED)
        as_good = other.quality >= main.quality - 1
        if other.quality >= min(_COMPANION_QUALITY, main.quality - 1) and (
            (same_shape and (is_featured or (as_dated and (same_markup or as_good))))
            or (both_dated and other.shows(Clue.TITLED) and (same_markup or is_featured))
        ):
            posts |= other.posts
            yield other


_DISQUALIFYING = (
    Clue.FURNITURE,
    Clue.IN_SENTENCE,
    Clue.UNDER_OTHER_TITLE,
    Clue.INDEX_ADDRESS,
    Clue.OTHER_SITE,
)


def _like_links(outline: Outline) -> Iterator[list[Link]]:
    paths: dict[tuple[int, str], int] = {}
    path_of: dict[Box | None, int] = {None: -1}
    for box in outline.boxes.values():
        path_of[box] = paths.setdefault((path_of[box.parent], _step(box)), len(paths))
    groups: defaultdict[tuple[int, bool], dict[str, Link]] = defaultdict(dict)
    for link in outline.links:
        groups[path_of[link.box], is_index_address(link.url)].setdefault(link.post, link)
    return (list(group.values()) for group in groups.values())


def _step(box: Box) -> str:
    """The tag and its first lasting class; later classes tend to vary from post to post."""
    return box.element.name + next(
        (hook for hook in box.hooks if "." in hook or "class*" in hook), ""
    )


def _ending(box: Box) -> tuple[str, str]:
    return _step(box), _step(box.parent or box)


def _judge(outline: Outline, links: list[Link]) -> LinkList:
    sample = links[: _LINKS_JUDGED + 1]  # one more, to bound the last card
    cards = find_cards((link.post, link.box.element) for link in sample)
    seen = [
        clues_for(outline, link, _card_box(outline, card, alone=len(links) == 1))
        for link, card in zip(sample[:_LINKS_JUDGED], cards, strict=False)
    ]
    return LinkList(tuple(links), {clue: fmean(each[clue] for each in seen) for clue in Clue})


def _card_box(outline: Outline, card: Card, *, alone: bool) -> Box:
    """With no like link to bound it, a card ends before a second headline or a crowd of links."""
    box = outline.box(card.link)
    for ring in map(outline.box, card.rings[1:]):
        if alone and box.titles and (ring.headlines > box.headlines or ring.links > 8):
            break
        if alone and ring.links > 8 and not ring.titles:
            break
        box = ring
    return box
