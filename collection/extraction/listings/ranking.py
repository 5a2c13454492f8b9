"""Decides which of a page's link lists are its posts."""

import math
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean

from collection.extraction.addresses import address_shape
from collection.extraction.listings.features import FLAWS, LinkFeature
from collection.extraction.listings.lists import LinkList
from collection.extraction.listings.markup import page_key

# Weights, on the scale of a list's quality, where a typical list of posts has 8.
_LENGTH_WEIGHT = 1.3
_TEXT_SHARE_WEIGHT = 2.5
_KNOWN_POSTS_WEIGHT = 6.0
_KNOWN_SHAPE_WEIGHT = 3.0
_LEAST_QUALITY = 1.0
_RUNNER_UP_QUALITY = 2.0
_COMPANION_QUALITY = 4.5

_FULL_PAGE = 10  # posts; a longer list is no more convincing
_MOST_FEATURED = 6


def link_choices(
    lists: Sequence[LinkList], known_urls: Collection[str]
) -> Iterator[list[LinkList]]:
    """Ways to read the page, likeliest first: the best list and its companions, then each alone."""
    if not (ranked := _ranked(lists, known_urls)):
        return
    main, *others = ranked
    if companions := list(_companions(main, others)):
        yield sorted([main, *companions], key=lambda found: -len(found.links))
    yield [main]
    yield from ([other] for other in others if _is_runner_up(other, main))


def _ranked(lists: Sequence[LinkList], known_urls: Collection[str]) -> list[LinkList]:
    known = set(map(page_key, known_urls))
    known_shapes = set(map(address_shape, known_urls))

    def score(found: LinkList) -> float:
        length = len(found.links)
        recalled = len(found.posts & known) / min(length, len(known) or 1)
        is_flawed = any(map(found.shows, FLAWS))  # "Recent posts" boxes hold stored posts too
        return (
            found.quality
            + _LENGTH_WEIGHT * math.log(min(length, _FULL_PAGE))
            + _TEXT_SHARE_WEIGHT * found.text_share * (length > 1)
            + _KNOWN_POSTS_WEIGHT * math.sqrt(recalled) / (2 if is_flawed else 1)
            + _KNOWN_SHAPE_WEIGHT * _has_shape(found, known_shapes)
        )

    likely = (
        found for found in lists if _is_plausible(found, _LEAST_QUALITY) or found.posts & known
    )
    return sorted(likely, key=score, reverse=True)


def _companions(main: LinkList, others: Sequence[LinkList]) -> Iterator[LinkList]:
    """Lists that hold more of the same posts in other markup, as featured posts are."""
    posts = set(main.posts)
    shapes = {address_shape(link.url) for link in main.links}
    cards = main.cards if len(main.cards) > 1 else ()
    on_cards = {card.first_link + offset for card in cards for offset in range(card.links)}
    for other in others:
        is_flawed = any(
            other.shows(c) and not main.shows(c) for c in (*FLAWS, LinkFeature.OTHER_SITE)
        )
        if is_flawed or other.posts <= posts or other.links[0].position in on_cards:
            continue
        if _belongs_with(main, other, same_shape=_has_shape(other, shapes)):
            posts |= other.posts
            yield other


def _belongs_with(main: LinkList, other: LinkList, *, same_shape: bool) -> bool:
    is_among = main.links[0].position < other.links[0].position < main.links[-1].position
    if is_among and same_shape and other.shows(LinkFeature.HEADLINE):
        return True
    is_lone_lead = len(main.links) == 1 and _leads(main, other) and len(other.links) > 1
    if is_lone_lead and same_shape and other.quality >= _RUNNER_UP_QUALITY:
        return True
    if other.quality < min(_COMPANION_QUALITY, main.quality - 1):
        return False
    same_markup = other.markup == main.markup
    both_dated = main.shows(LinkFeature.DATED) and other.shows(LinkFeature.DATED)
    if not same_shape:
        return (
            both_dated and other.shows(LinkFeature.TITLED) and (same_markup or _leads(other, main))
        )
    if _leads(other, main) or other.shows(LinkFeature.SLIDE):
        return _leads(other, main)
    if both_dated and _leads(main, other) and _continues(main, other):
        return True
    as_full = all(
        other.shows(c) or not main.shows(c) for c in (LinkFeature.DATED, LinkFeature.TEASER)
    )
    return as_full and (same_markup or other.quality >= main.quality - 1)


def _leads(featured: LinkList, rest: LinkList) -> bool:
    is_above = featured.links[0].position < rest.links[0].position
    return is_above and len(featured.links) <= _MOST_FEATURED


def _continues(featured: LinkList, rest: LinkList) -> bool:
    """A "Recent posts" box repeats the featured posts, and lies outside <main>."""
    in_main = any(box.element.name == "main" for box in rest.cards[0].ancestors())
    return in_main and rest.posts.isdisjoint(featured.posts)


def _is_runner_up(other: LinkList, main: LinkList) -> bool:
    """Not the main list again, by way of its pictures or "Read more" links."""
    return _is_plausible(other, _RUNNER_UP_QUALITY) and not other.posts <= main.posts


def _is_plausible(found: LinkList, quality: float) -> bool:
    """A lone link with neither title nor date is a button."""
    is_list = (
        len(found.links) > 1 or found.shows(LinkFeature.TITLED) or found.shows(LinkFeature.DATED)
    )
    return is_list and found.quality >= quality


def _has_shape(found: LinkList, shapes: set[str]) -> bool:
    return bool(shapes) and fmean(address_shape(x.url) in shapes for x in found.links) >= 0.5
