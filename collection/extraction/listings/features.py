"""The features by which a link to a post is told from the other links on a page."""

from collections.abc import Container
from enum import Enum, auto
from itertools import islice

from collection.extraction import addresses
from collection.extraction.listings.labels import is_date
from collection.extraction.listings.markup import INLINE_TAGS, vocabulary
from collection.extraction.listings.measures import Box, Link, Measures
from collection.extraction.listings.selector_parts import POST_WORDS
from processing.text.links import host

_HEADLINE_WORDS = 5
TITLE_CHARACTERS = 80
_TEASER_CHARACTERS = 80
_SENTENCE_CHARACTERS = 40
_LINKS_READ = 20  # of each card
_LINKS_IN_A_ROW = 4
_LEVELS_NAMED = 6
_POST_MARKUP_WORDS = POST_WORDS - {"card", "title"}
_SLIDER_WORDS = vocabulary("carousel flexslider slide slider slides slideshow swiper")


class LinkFeature(Enum):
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
    BOILERPLATE = auto()
    UNDER_OTHER_TITLE = auto()
    INDEX_ADDRESS = auto()


FLAWS = (
    LinkFeature.BOILERPLATE,
    LinkFeature.IN_SENTENCE,
    LinkFeature.UNDER_OTHER_TITLE,
    LinkFeature.INDEX_ADDRESS,
)
WEIGHTS = {
    LinkFeature.TITLED: 1.5,
    LinkFeature.HEADLINE: 0.5,
    LinkFeature.WORDY: 2.0,
    LinkFeature.DATED: 2.0,
    LinkFeature.TEASER: 1.2,
    LinkFeature.PICTURE: 0.3,
    LinkFeature.POST_MARKUP: 0.8,
    LinkFeature.POST_ADDRESS: 1.0,
    LinkFeature.BELOW_LISTING: 1.5,
    LinkFeature.UNLABELLED: -0.7,
    LinkFeature.CATALOGUE_ADDRESS: -2.5,
    LinkFeature.OTHER_SITE: -2.0,
    LinkFeature.SLIDE: -2.5,
    LinkFeature.IN_SENTENCE: -3.0,
    LinkFeature.BOILERPLATE: -3.5,
    LinkFeature.UNDER_OTHER_TITLE: -3.5,
    LinkFeature.INDEX_ADDRESS: -5.0,
}


def features_for(
    measures: Measures, link: Link, card: Box, rows: int, boilerplate: Container[Box]
) -> dict[LinkFeature, float]:
    """How far, from 0 to 1, the link shows each feature. `rows` counts cards of one parent."""
    nearby = measures.links[card.first_link : card.first_link + min(card.links, _LINKS_READ)]
    twins = [link, *(other for other in nearby if other.post == link.post)]
    lead = next((x for x in nearby if _is_long_headline(x)), link)
    has_headline = any(twin.is_headline for twin in twins)
    follows_headline = lead.post != link.post and lead.position < link.position
    has_free_title = bool(card.titles) and not card.headlines
    words = max(twin.words for twin in twins) or (_HEADLINE_WORDS - 1) * has_free_title
    title_length = min(max(twin.box.characters for twin in twins), TITLE_CHARACTERS)
    dates, characters = _row_totals(card, rows)
    around = [link.box, *islice(link.box.ancestors(), _LEVELS_NAMED)]
    is_below = addresses.is_below(link.url, measures.page.url)
    return {
        LinkFeature.TITLED: has_headline or has_free_title,
        LinkFeature.HEADLINE: link.is_headline,
        LinkFeature.WORDY: min(words / _HEADLINE_WORDS, 1),
        LinkFeature.DATED: round(dates) > 0,
        LinkFeature.TEASER: characters - title_length >= _TEASER_CHARACTERS,
        LinkFeature.PICTURE: bool(card.images),
        LinkFeature.POST_MARKUP: any(map(_is_post_markup, around)),
        LinkFeature.POST_ADDRESS: addresses.is_post_address(link.url),
        LinkFeature.BELOW_LISTING: is_below,
        LinkFeature.UNLABELLED: not link.words,
        LinkFeature.CATALOGUE_ADDRESS: not is_below and addresses.is_catalogue_address(link.url),
        LinkFeature.OTHER_SITE: host(link.url) != host(measures.page.url),
        LinkFeature.SLIDE: any(box.words & _SLIDER_WORDS for box in around),
        LinkFeature.IN_SENTENCE: not link.is_headline
        and link.words > 0
        and _is_in_sentence(link.box),
        LinkFeature.BOILERPLATE: card in boilerplate,
        LinkFeature.UNDER_OTHER_TITLE: follows_headline if has_headline else bool(card.headlines),
        LinkFeature.INDEX_ADDRESS: leads_to_index(link),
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
