"""Reads a listing page with an editor's selectors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import urldefrag

from bs4 import Tag

from collection.extraction.addresses import is_index_address
from collection.extraction.documents import Document, UnreadableError
from collection.extraction.html.tags import HEADINGS
from collection.extraction.listings.cards import Card, find_cards
from collection.extraction.listings.labels import is_date, is_prompt
from collection.extraction.listings.markup import (
    Markup,
    child_elements,
    elements_in,
    page_key,
    parse,
    text,
)
from collection.extraction.listings.teasers import card_date, card_summary
from collection.extraction.listings.titles import best_title, is_title_element
from collection.extraction.results import Entry, ListingPage
from collection.extraction.selectors import LISTING_KEYS, selector_error

_PLACE_IN_POST = re.compile(r"(?:comment|respond|disqus|more|read-?more|cutid|\.)", re.IGNORECASE)
_CARDS_READ_PER_POST = 3


def read_listing(document: Document, selectors: Mapping[str, str]) -> ListingPage:
    page = parse(document)
    found = {
        key: _select(page, key, selector)
        for key in LISTING_KEYS
        if (selector := selectors.get(key, "").strip())
    }
    return ListingPage(
        entries=read_entries(page, found.get("links", [])),
        next_page=first_target(page, found.get("next_page", [])),
        matches={key: len(elements) for key, elements in found.items()},
    )


def read_entries(page: Markup, matched: Sequence[Tag]) -> tuple[Entry, ...]:
    """One entry for each post that the matched elements link to, in page order."""
    links = list(links_of(page, matched))
    posts = _post_keys([page.target(link) for link in links])
    cards: defaultdict[str, list[Card]] = defaultdict(list)
    for post, card in zip(posts, find_cards(zip(posts, links, strict=True)), strict=True):
        cards[post].append(card)
    return tuple(_entry(page, found[:_CARDS_READ_PER_POST]) for found in cards.values())


def first_target(page: Markup, matched: Sequence[Tag]) -> str:
    return next(map(page.target, links_of(page, matched)), "")


def _select(page: Markup, key: str, selector: str) -> list[Tag]:
    if error := selector_error(selector):
        raise UnreadableError(f"The {key} selector cannot be used. {error}")
    return page.soup.select(selector)


def _entry(page: Markup, cards: Sequence[Card]) -> Entry:
    url = min((page.target(card.link) for card in cards), key=lambda url: "#" in url)
    address, fragment = urldefrag(url)
    title = best_title(page, cards)
    return Entry(
        url=address if _PLACE_IN_POST.match(fragment) else url,
        title=title,
        published_at=next(filter(None, (card_date(card, title) for card in cards)), None),
        summary=next(filter(None, (card_summary(card, title) for card in cards)), ""),
    )


def _post_keys(urls: Sequence[str]) -> list[str]:
    """A fragment tells posts apart (/notes#v1, /notes#v2) unless the bare page is listed too."""
    places = [(page_key(url), urldefrag(url).fragment) for url in urls]
    bare = {page for page, fragment in places if not fragment or _PLACE_IN_POST.match(fragment)}
    return [page if page in bare else page + fragment for page, fragment in places]


def links_of(page: Markup, matched: Sequence[Tag]) -> Iterator[Tag]:
    """For each match, the link that it is, that it sits in, or that it holds."""
    matched_ids = set(map(id, matched))
    enclosing: dict[int, Tag | None] = {}
    for element in matched:
        link = _enclosing_link(element, enclosing) or _main_link(page, element, matched_ids)
        if link and page.target(link):
            yield link


def _enclosing_link(element: Tag, known: dict[int, Tag | None]) -> Tag | None:
    climbed = []
    node: Tag | None = element
    while node and id(node) not in known and not node.has_attr("href"):
        climbed.append(id(node))
        node = node.parent
    link = known.get(id(node), node)
    known.update(dict.fromkeys(climbed, link))
    return link


def _main_link(page: Markup, card: Tag, matched_ids: set[int]) -> Tag | None:
    """Of the links in a card, the one to the post rather than to its author or category."""
    links = [(link, titled) for link, titled in _own_links(card, matched_ids) if page.target(link)]
    times_linked = Counter(page_key(page.target(link)) for link, _ in links)

    def rank(found: tuple[Tag, bool]) -> tuple[bool, bool, int, int]:
        link, titled = found
        url, label = page.target(link), text(link)
        is_post = not is_index_address(url)
        if titled:
            return is_post, True, 0, 0
        points_onward = not label or is_prompt(label) or is_date(label)
        return is_post, False, times_linked[page_key(url)] + points_onward, len(label)

    return max(links, key=rank)[0] if links else None


def _own_links(card: Tag, matched_ids: set[int]) -> Iterator[tuple[Tag, bool]]:
    """Links outside any nested card, each with whether it is or holds a title."""
    pending = [(card, False)]
    while pending:
        element, titled = pending.pop()
        if element.name == "a":
            yield element, titled or any(map(is_title_element, elements_in(element)))
            continue
        titled = titled or is_title_element(element)
        for child in reversed(child_elements(element)):
            if id(child) not in matched_ids or _names_link(child):
                pending.append((child, titled))


def _names_link(element: Tag) -> bool:
    return element.name == "a" or element.name in HEADINGS
