"""Chooses a post's title from all that its card says."""

import re
from collections.abc import Iterator, Sequence

from bs4 import Tag
from bs4.element import PageElement

from collection.extraction.html.tags import HEADINGS
from collection.extraction.listings.cards import Card
from collection.extraction.listings.labels import is_date, is_prompt, word_count
from collection.extraction.listings.markup import (
    Markup,
    attribute,
    elements_in,
    name_words,
    page_key,
    vocabulary,
)
from processing.text.links import host

_LONGEST_TITLE = 300
_HEADINGS_TRIED = 3
_SENTENCE_WORDS = 3  # fewer may be a category or an author
_TITLE_WORDS = frozenset({"title", "headline", "heading", "titel", "titre", "titulo"})
_NOT_TITLE_WORDS = vocabulary(
    "author badge byline cat categories category date eyebrow kicker meta sub tag tags time"
)
_PHRASING = vocabulary("abbr b cite code em font i kbd mark q s strong sub sup tt u wbr")
_AFTER_DATE = re.compile(r"(?: [-–—|·»]|:) ")
_LEAD_IN = re.compile(
    r"^(?:(?:perma(?:nent )?|post )link(?: to| for|:)|(?:read more|continue reading)(?: about|:)?)"
    r"\s",
    re.IGNORECASE,
)


def is_title_element(element: Tag) -> bool:
    if element.name in HEADINGS:
        return True
    words = name_words(attribute(element, "class"))
    return not _TITLE_WORDS.isdisjoint(words) and _NOT_TITLE_WORDS.isdisjoint(words)


def best_title(page: Markup, cards: Sequence[Card]) -> str:
    """The most trustworthy label on any of one post's cards, or ""."""
    sources = (_linked_headings, _link_texts, _card_headings, _linked_articles, _link_attributes)
    for source in sources:
        for card in cards:
            for label in source(page, card):
                if len(label) <= _LONGEST_TITLE and not is_prompt(label) and not is_date(label):
                    return label
    return ""


def _linked_headings(page: Markup, card: Card) -> Iterator[str]:
    for link in _links_to_post(page, card):
        if inner := _headings_in(link):
            yield from map(_main_line, inner)
        elif link.parent and link.parent.name in HEADINGS:
            yield _main_line(link)


def _link_texts(page: Markup, card: Card) -> Iterator[str]:
    if not _LEAD_IN.match(label := _main_line(card.link)):
        yield label


def _card_headings(page: Markup, card: Card) -> Iterator[str]:
    for ring in card.rings[1:]:
        for heading in _headings_in(ring):
            if not heading.find("a", href=True):
                yield _main_line(heading)
    for link in _links_to_post(page, card):
        yield _LEAD_IN.sub("", _main_line(link))


def _linked_articles(page: Markup, card: Card) -> Iterator[str]:
    """On a link blog, a post's headline leads to the other site that it is about."""
    for link in elements_in(card.edge):
        leads_away = link.name == "a" and host(page.target(link)) not in ("", host(page.url))
        parent = link.parent
        if leads_away and parent and (is_title_element(parent) or parent is card.link.parent):
            yield _main_line(link)


def _link_attributes(page: Markup, card: Card) -> Iterator[str]:
    for element in elements_in(card.link):
        for name in ("aria-label", "title", "alt"):
            yield _LEAD_IN.sub("", " ".join(attribute(element, name).split()))


def _links_to_post(page: Markup, card: Card) -> Iterator[Tag]:
    yield card.link
    post = page_key(page.target(card.link))
    for link in elements_in(card.edge):
        if link.name == "a" and link is not card.link and page_key(page.target(link)) == post:
            yield link


def _headings_in(element: Tag) -> list[Tag]:
    """Real headings by rank, then the innermost elements that are only named as titles."""
    titles = [inner for inner in elements_in(element) if is_title_element(inner)]
    headings = [title for title in titles if title.name in HEADINGS]
    headings.sort(key=lambda heading: (_is_side_note(heading), heading.name))
    return (headings or titles[::-1])[:_HEADINGS_TRIED]


def _is_side_note(element: Tag) -> bool:
    words = name_words(attribute(element, "class"))
    return element.name == "time" or not _NOT_TITLE_WORDS.isdisjoint(words)


def _main_line(element: Tag) -> str:
    """The element's text, without the date, category or teaser that it may also hold."""
    lines = [line for line in _lines(element) if not is_date(line) and not is_prompt(line)]
    if element.name in HEADINGS or (element.parent and element.parent.name in HEADINGS):
        return _without_leading_date(" ".join(lines))
    for index, line in enumerate(lines):
        if word_count(line) >= _SENTENCE_WORDS:
            is_teaser = index > 0 and line.endswith((".", "…"))
            return _without_leading_date(lines[index - is_teaser])
    return max(lines, key=len, default="")


def _without_leading_date(line: str) -> str:
    date, *title = _AFTER_DATE.split(line, maxsplit=1)
    return title[0] if title and is_date(date) else line


def _lines(element: Tag) -> list[str]:
    """The element's text, split wherever markup sets a part of it apart."""
    pieces: list[str] = []
    pending: list[PageElement | str] = [*reversed(element.contents)]
    while pending:
        node = pending.pop()
        if isinstance(node, Tag):
            edge = "\0" * _stands_apart(node)
            pending += [edge] if _is_side_note(node) else [edge, *reversed(node.contents), edge]
        elif isinstance(node, str):
            pieces.append(node)
    return [line for part in "".join(pieces).split("\0") if (line := " ".join(part.split()))]


def _stands_apart(element: Tag) -> bool:
    if element.name != "span":
        return element.name not in _PHRASING
    beside = (element.previous_sibling, element.next_sibling)
    in_sentence = any(isinstance(node, str) and node.strip() for node in beside)
    return not in_sentence or is_date((element.string or "").strip())
