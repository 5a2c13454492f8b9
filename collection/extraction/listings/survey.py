"""Finds out what an unknown web page offers a collector."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from collection.extraction.documents import Document
from collection.extraction.listings.boilerplate import find_boilerplate
from collection.extraction.listings.javascript import is_javascript_only
from collection.extraction.listings.link_blogs import LINKED_ARTICLES, OWN_POSTS, find_link_blog
from collection.extraction.listings.lists import LinkList, link_lists
from collection.extraction.listings.markup import page_key, parse
from collection.extraction.listings.measures import Link, Measures, measure
from collection.extraction.listings.paging import next_page_selector
from collection.extraction.listings.ranking import link_choices
from collection.extraction.listings.reader import read_entries
from collection.extraction.listings.selector_builder import build_selector
from collection.extraction.listings.single_article import is_single_article, listing_urls
from collection.extraction.listings.site import feed_urls, site_name
from collection.extraction.results import Suggestion, Survey
from processing.text.links import host

_MOST_SUGGESTIONS = 4
_MOST_ATTEMPTS = 8
_CONVINCING_QUALITY = 3.0


class _Choice(NamedTuple):
    lists: Sequence[Sequence[Link]]
    note: str = ""


def survey_page(document: Document, known_urls: Collection[str] = ()) -> Survey:
    """Surveys a page, preferring selectors that find `known_urls`, the posts already stored."""
    page = parse(document)
    measures = measure(page)
    boilerplate = find_boilerplate(measures)
    lists = link_lists(measures, boilerplate)
    has_posts = any(found.quality >= _CONVINCING_QUALITY for found in lists)
    needs_javascript = not has_posts and is_javascript_only(measures, boilerplate)
    choices = () if needs_javascript else _choices(page.url, lists, known_urls)
    is_article = not needs_javascript and is_single_article(document, lists)
    return Survey(
        site_name=site_name(page),
        feed_urls=feed_urls(page),
        links=tuple(islice(_suggestions(measures, choices), _MOST_SUGGESTIONS)),
        next_page=next_page_selector(page),
        needs_javascript=needs_javascript,
        is_article=is_article,
        listing_urls=listing_urls(measures) if is_article else (),
    )


def _choices(url: str, lists: list[LinkList], known_urls: Collection[str]) -> Iterator[_Choice]:
    """Ways to read the page, likeliest first. A link blog has two that are both right."""
    if blog := find_link_blog(lists, host(url)):
        both = [_Choice(blog.own, OWN_POSTS), _Choice([blog.headlines], LINKED_ARTICLES)]
        known = set(map(page_key, known_urls))
        yield from sorted(both, key=lambda choice: -sum(x.post in known for x in choice.lists[0]))
    for choice in link_choices(lists, known_urls):
        yield _Choice([found.links for found in choice])


def _suggestions(measures: Measures, choices: Iterable[_Choice]) -> Iterator[Suggestion]:
    """Each choice that gives a result of its own, read as a real run would."""
    page = measures.page
    results: list[set[str]] = [set()]
    for choice in islice(choices, _MOST_ATTEMPTS):
        selector = build_selector(measures, choice.lists)
        entries = read_entries(page, page.soup.select(selector))
        if (posts := {page_key(entry.url) for entry in entries}) not in results:
            results.append(posts)
            yield Suggestion(selector, entries, choice.note)
