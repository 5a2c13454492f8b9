"""The signs by which a link to a post is told from the other links on a page."""

from enum import Enum, auto

from collection.extraction.listings.addresses import is_below, is_index_address, is_post_address
from collection.extraction.listings.hooks import POST_WORDS
from collection.extraction.listings.labels import is_date, is_prompt, word_count
from collection.extraction.listings.markup import host, text
from collection.extraction.listings.outline import Box, Link, Outline

_HEADLINE_WORDS = 5
_TEASER_CHARACTERS = 80
_SENTENCE_CHARACTERS = 40
_LINKS_READ_PER_CARD = 20
_INLINE_TAGS = frozenset({"b", "code", "em", "i", "span", "strong"})


class Clue(Enum):
    TITLED = auto()  # it is its card's headline, or the card has a title that links nowhere else
    HEADLINE = auto()
    WORDY = auto()
    DATED = auto()
    TEASER = auto()
    PICTURE = auto()
    POST_MARKUP = auto()
    POST_ADDRESS = auto()
    BELOW_LISTING = auto()
    OTHER_SITE = auto()
    INDEX_ADDRESS = auto()
    FURNITURE = auto()
    IN_SENTENCE = auto()
    UNDER_OTHER_TITLE = auto()

    @property
    def weight(self) -> float:
        return _WEIGHTS[self]


_WEIGHTS = {
    Clue.TITLED: 1.2,
    Clue.HEADLINE: 0.5,
    Clue.WORDY: 2.0,
    Clue.DATED: 2.0,
    Clue.TEASER: 1.0,
    Clue.PICTURE: 0.3,
    Clue.POST_MARKUP: 0.8,
    Clue.POST_ADDRESS: 1.0,
    Clue.BELOW_LISTING: 1.0,
    Clue.OTHER_SITE: -2.0,
    Clue.INDEX_ADDRESS: -5.0,
    Clue.FURNITURE: -3.5,
    Clue.IN_SENTENCE: -3.0,
    Clue.UNDER_OTHER_TITLE: -3.5,
}


def clues_for(outline: Outline, link: Link, card: Box) -> dict[Clue, float]:
    """How far, from 0 to 1, the link and its card show each clue."""
    nearby = outline.links[
        card.first_link : card.first_link + min(card.links, _LINKS_READ_PER_CARD)
    ]
    twins = [link, *(other for other in nearby if other.post == link.post and other is not link)]
    has_headline = any(twin.is_headline for twin in twins)
    has_free_title = bool(card.titles) and not card.headlines
    words = max(map(_words, twins)) or _HEADLINE_WORDS * 0.8 * has_free_title
    in_sentence = not link.is_headline and _is_in_sentence(link.box, card)
    return {
        Clue.TITLED: has_headline or has_free_title,
        Clue.HEADLINE: link.is_headline,
        Clue.WORDY: min(words / _HEADLINE_WORDS, 1),
        Clue.DATED: bool(card.dates),
        Clue.TEASER: card.characters - _title_length(twins) >= _TEASER_CHARACTERS,
        Clue.PICTURE: bool(card.images),
        Clue.POST_MARKUP: _has_post_markup(link.box, card),
        Clue.POST_ADDRESS: is_post_address(link.url),
        Clue.BELOW_LISTING: is_below(link.url, outline.page.url),
        Clue.OTHER_SITE: host(link.url) != host(outline.page.url),
        Clue.INDEX_ADDRESS: is_index_address(link.url),
        Clue.FURNITURE: card.is_furniture,
        Clue.IN_SENTENCE: in_sentence,
        Clue.UNDER_OTHER_TITLE: not has_headline and bool(card.headlines),
    }


def _words(link: Link) -> int:
    label = text(link.box.element)
    return 0 if is_prompt(label) or is_date(label) else word_count(label)


def _title_length(twins: list[Link]) -> int:
    return min(max(twin.box.characters for twin in twins), _TEASER_CHARACTERS)


def _is_in_sentence(link: Box, card: Box) -> bool:
    """Whether words lead up to the link. A title followed by its teaser is no sentence."""
    box = link
    while box.parent and box.parent.element.name in _INLINE_TAGS:
        box = box.parent
    before = box.element.previous_sibling
    lead = " ".join(before.split()) if isinstance(before, str) else ""
    has_lead = any(map(str.isalpha, lead)) and not is_date(lead)
    is_long = bool(box.parent and box.parent.own_prose >= _SENTENCE_CHARACTERS)
    return has_lead and is_long and not is_prompt(text(link.element))


def _has_post_markup(link: Box, card: Box) -> bool:
    box: Box | None = link
    end = card.parent.parent if card.parent else None
    while box and box is not end:
        if box.element.name == "article" or box.words & (POST_WORDS - {"title", "card"}):
            return True
        box = box.parent
    return False
