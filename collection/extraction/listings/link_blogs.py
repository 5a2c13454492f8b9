"""Recognises a link blog: its headlines lead to other sites, and small marks to its own posts."""

from collections.abc import Sequence
from typing import NamedTuple

from collection.extraction.listings.features import LinkFeature
from collection.extraction.listings.lists import LinkList
from collection.extraction.listings.markup import text
from collection.extraction.listings.measures import Link
from processing.text.links import host

MIN_POSTS = 3
MIN_PAIRED_SHARE = 0.5  # of the marks: those that stand beside a headline to another site
MIN_OWN_POSTS_QUALITY = 4.5

OWN_POSTS = "The blog's own posts, with its comments."
LINKED_ARTICLES = "The articles on other sites that the blog's headlines lead to."

_FLAWS = (LinkFeature.BOILERPLATE, LinkFeature.INDEX_ADDRESS)


class LinkBlog(NamedTuple):
    own: list[Sequence[Link]]  # the marks, then any ordinary posts that have none
    headlines: Sequence[Link]


def find_link_blog(lists: Sequence[LinkList], site: str) -> LinkBlog | None:
    sound = [found for found in lists if not any(map(found.shows, _FLAWS))]
    titled = [found for found in sound if _are_headlines(found)]
    for headlines in sorted(titled, key=lambda found: -found.quality):
        away = {link.position for link in headlines.links if host(link.url) != site}
        marks = (found for found in sound if _are_marks(found, away))
        if len(away) >= MIN_POSTS and (own := max(marks, key=_size, default=None)):
            posts = (found for found in titled if found is headlines or _are_posts(found))
            unmarked = (
                [
                    link
                    for link in found.links
                    if host(link.url) == site and link.post not in own.posts
                ]
                for found in posts
            )
            return LinkBlog([own.links, *filter(None, unmarked)], headlines.links)
    return None


def _size(found: LinkList) -> int:
    return len(found.links)


def _are_headlines(found: LinkList) -> bool:
    is_in_text = found.shows(LinkFeature.IN_SENTENCE) and not found.shows(LinkFeature.HEADLINE)
    return found.shows(LinkFeature.WORDY) and not is_in_text


def _are_posts(found: LinkList) -> bool:
    return found.shows(LinkFeature.HEADLINE) and found.quality >= MIN_OWN_POSTS_QUALITY


def _are_marks(found: LinkList, away: set[int]) -> bool:
    """Links such as ★, "Permalink" or a date. An aggregator's lead to comments instead."""
    if found.shows(LinkFeature.OTHER_SITE) or not found.shows(LinkFeature.UNLABELLED):
        return False
    if "comment" in text(found.links[0].box.element).lower():
        return False
    spans = (range(card.first_link, card.first_link + card.links) for card in found.cards)
    paired = sum(not away.isdisjoint(span) for span in spans)
    return paired >= max(MIN_POSTS, MIN_PAIRED_SHARE * len(found.links))
