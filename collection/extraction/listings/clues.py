"""The signs by which a link to a post is told from the other links on a page."""

from collections.abc import Container
from enum import Enum, auto
from itertools import islice

from collection.extraction import addresses
from collection.extraction.listings.hooks import POST_WORDS
from collection.extraction.listings.labels import is_date
from collection.extraction.listings.markup import INLINE_TAGS, host, vocabulary
from collection.extraction.listings.outline import Box, Link, Outline

_HEADLINE_WORDS = 5
TITLE_CHARACTERS = 80
_TEASER_CHARACTERS = 80
_SENTENCE_CHARACTERS = 40
_LINKS_READ = 20  # of each card
_LINKS_IN_A_ROW = 4
_LEVELS_NAMED = 6
_POST_MARKUP_WORDS = POST_WORDS - {"card", "title"}
_SLIDER_WORDS = vocabulary("carousel flexslider slide slider slides slideshow swiper")


class Clue(Enum):
    TITLED = auto()  # its card's title leads to the same page, or nowhere
    HEADLINE = auto()
    WORDY = auto()
    DATED = auto()
    TEASER = auto()
    PICTURE = auto()
    POST_MARKUP = auto()
    POST_ADDRESS = auto()
    BELOW_LISTING = auto()
    UNLABELLED = auto()  # a picture or "Read more", which a later post may lack
    CATALOGUE_ADDRESS = auto()
    OTHER_SITE = auto()
    SLIDE = auto()
    IN_SENTENCE = auto()
    FURNITURE = auto()
    UNDER_OTHER_TITLE = auto()
    INDEX_ADDRESS = auto()


WEIGHTS = {
    Clue.TITLED: 1.5,
    Clue.HEADLINE: 0.5,
    Clue.WORDY: 2.0,
    Clue.DATED: 2.0,
    Clue.TEASER: 1.2,
    Clue.PICTURE: 0.3,
    Clue.POST_MARKUP: 0.8,
    Clue.POST_ADDRESS: 1.0,
    Clue.BELOW_LISTING: 1.5,
    Clue.UNLABELLED: -0.7,
    Clue.CATALOGUE_ADDRESS: -2.5,
    Clue.OTHER_SITE: -2.0,
    Clue.SLIDE: -2.5,
    Clue.IN_SENTENCE: -3.0,
    Clue.FURNITURE: -3.5,
    Clue.UNDER_OTHER_TITLE: -3.5,
    Clue.INDEX_ADDRESS: -5.0,
}


def clues_for(
    outline: Outline, link: Link, card: Box, rows: int, furniture: Container[Box]
) -> dict[Clue, float]:
    """How far, from 0 to 1, the link shows each clue. `rows` counts cards of one parent."""
    nearby = outline.links[card.first_link : card.first_link + min(card.links, _LINKS_READ)]
    twins = [link, *(other for other in nearby if other.post == link.post)]
    lead = next((x for x in nearby if _is_long_headline(x)), link)
    has_headline = any(twin.is_headline for twin in twins)
    follows_headline = lead.post != link.post and lead.position < link.position
    has_free_title = bool(card.titles) and not card.headlines
    words = max(twin.words for twin in twins) or (_HEADLINE_WORDS - 1) * has_free_title
    title_length = min(max(twin.box.characters for twin in twins), TITLE_CHARACTERS)
    dates, characters = _row_totals(card, rows)
    around = [link.box, *islice(link.box.ancestors(), _LEVELS_NAMED)]
    is_below = addresses.is_below(link.url, outline.page.url)
    return {
        Clue.TITLED: has_headline or has_free_title,
        Clue.HEADLINE: link.is_headline,
        Clue.WORDY: min(words / _HEADLINE_WORDS, 1),
        Clue.DATED: round(dates) > 0,
        Clue.TEASER: characters - title_length >= _TEASER_CHARACTERS,
        Clue.PICTURE: bool(card.images),
        Clue.POST_MARKUP: any(map(_is_post_markup, around)),
        Clue.POST_ADDRESS: addresses.is_post_address(link.url),
        Clue.BELOW_LISTING: is_below,
        Clue.UNLABELLED: not link.words,
        Clue.CATALOGUE_ADDRESS: not is_below and addresses.is_catalogue_address(link.url),
        Clue.OTHER_SITE: host(link.url) != host(outline.page.url),
        Clue.SLIDE: any(box.words & _SLIDER_WORDS for box in around),
        Clue.IN_SENTENCE: not link.is_headline and link.words > 0 and _is_in_sentence(link.box),
        Clue.FURNITURE: card in furniture,
        Clue.UNDER_OTHER_TITLE: follows_headline if has_headline else bool(card.headlines),
        Clue.INDEX_ADDRESS: leads_to_index(link),
    }


def leads_to_index(link: Link) -> bool:
    """A long headline outweighs the address: some sites keep their posts under /topics/."""
    is_index = addresses.is_index_address(link.url) and not _is_long_headline(link)
    return is_index or "#comment" in link.url


def _is_long_headline(link: Link) -> bool:
    return link.is_headline and link.words >= _HEADLINE_WORDS


def _row_totals(card: Box, rows: int) -> tuple[float, float]:
    """The card's dates and characters, or its share of its parent's where nothing wraps a row."""
    parent = card.parent
    is_bare = not card.dates and not card.prose
    if parent and is_bare and rows > 1 and parent.links <= rows * _LINKS_IN_A_ROW:
        return parent.dates / rows, max(parent.characters / rows, card.characters)
    return card.dates, card.characters


def _is_in_sentence(link: Box) -> bool:
    """Whether words lead up to the link. A title followed by its teaser is no sentence."""
    box = link
    while box.parent and box.parent.element.name in INLINE_TAGS:
        box = box.parent
    before = box.element.previous_sibling
    lead = " ".join(before.split()) if isinstance(before, str) else ""
    is_long = bool(box.parent and box.parent.own_prose >= _SENTENCE_CHARACTERS)
    return is_long and any(map(str.isalpha, lead)) and not is_date(lead)


def _is_post_markup(box: Box) -> bool:
    tag = box.element.name
    return tag == "article" or (tag != "body" and bool(box.words & _POST_MARKUP_WORDS))
