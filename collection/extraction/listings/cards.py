"""Finds each post's card: the part of the page that is about that post alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from bs4 import Tag

_MAX_CLIMB = 8  # levels between a link and its card
_PAGE_TAGS = frozenset({"[document]", "html", "body", "main"})
_CARD_TAGS = frozenset({"article", "tr"})


@dataclass(frozen=True, slots=True)
class Card:
    """A post's link, then each element around it, out to the card's edge."""

    rings: tuple[Tag, ...]

    @property
    def link(self) -> Tag:
        return self.rings[0]

    @property
    def edge(self) -> Tag:
        return self.rings[-1]


def find_cards(links: Iterable[tuple[str, Tag]]) -> list[Card]:
    """A card for each (post, link) pair, reaching as far as no other post's link is met."""
    links = list(links)
    owners: dict[int, str | None] = {}  # by id(), since a Tag hashes all of its markup
    for post, link in links:
        for parent in link.parents:
            if id(parent) not in owners:
                owners[id(parent)] = post
            elif owners[id(parent)] in (post, None):
                break
            else:
                owners[id(parent)] = None
    return [Card(tuple(_rings(link, owners))) for _, link in links]


def _rings(link: Tag, owners: dict[int, str | None]) -> Iterator[Tag]:
    yield link
    for parent in islice(link.parents, _MAX_CLIMB):
        if owners[id(parent)] is None or parent.name in _PAGE_TAGS:
            return
        yield parent
        if parent.name in _CARD_TAGS:
            return
