"""Tells one article from a list of posts, and finds where its site lists the others."""

from collections.abc import Sequence
from urllib.parse import urljoin

from collection.extraction import addresses
from collection.extraction.documents import Document
from collection.extraction.listings.features import FLAWS, LinkFeature
from collection.extraction.listings.lists import LinkList
from collection.extraction.listings.markup import page_key
from collection.extraction.listings.measures import Measures
from collection.extraction.pages.reading import Reading
from collection.extraction.results import Entry

POSTS_QUALITY = 5.5  # a list this good is taken for posts, unless an article outweighs it
MAX_RELATED_SHARE = 0.3  # of the page's text, for a list to be only an article's related posts
MIN_TEXT_CHARS = 80
LONG_TEXT_CHARS = 1_000


def is_single_article(document: Document, lists: Sequence[LinkList]) -> bool:
    url = document.url
    if addresses.is_section_address(url):
        return False
    reading = Reading(document.utf8(), url, Entry(url, ""))
    if len(reading.text) < MIN_TEXT_CHARS:
        return False
    is_declared = "article" in reading.declared.meta("og:type") or reading.declared.has_article
    is_dated = reading.dating.published_at is not None
    is_long, is_post = len(reading.text) >= LONG_TEXT_CHARS, addresses.is_post_address(url)
    if not (posts := list(filter(_are_posts, lists))):
        return is_declared or is_post or is_dated or is_long
    if any(found.shows(LinkFeature.BELOW_LISTING) for found in posts):
        return False
    is_outweighed = max(found.text_share for found in posts) < MAX_RELATED_SHARE
    if is_declared and is_dated and is_post:
        return is_outweighed or reading.declared.has_article
    return is_outweighed and is_long and (is_post or (is_declared and is_dated))


def listing_urls(measures: Measures) -> tuple[str, ...]:
    """The nearest folder around the article that it links to, then the site's home page."""
    url = measures.page.url
    linked = {link.post: link.url for link in measures.links}
    sections = (linked.get(page_key(urljoin(url, f))) for f in addresses.sections_around(url))
    return tuple(filter(None, [next(filter(None, sections), ""), urljoin(url, "/")]))


def _are_posts(found: LinkList) -> bool:
    return (
        len(found.links) > 1 and found.quality >= POSTS_QUALITY and not any(map(found.shows, FLAWS))
    )
