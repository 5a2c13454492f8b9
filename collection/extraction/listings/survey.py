"""Finds out what an unknown web page offers a collector."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from collection.extraction.documents import Document
from collection.extraction.listings.boilerplate import find_boilerplate
from collection.extraction.listings.javascript import is_javascript_only
from collection.extraction.listings.lists import LinkList, link_lists
from collection.extraction.listings.markup import page_key, parse
from collection.extraction.listings.measures import Measures, measure
from collection.extraction.listings.paging import next_page_selector
from collection.extraction.listings.ranking import link_choices
from collection.extraction.listings.reader import read_entries
from collection.extraction.listings.selector_builder import build_selector
from collection.extraction.listings.site import feed_urls, site_name
from collection.extraction.results import Suggestion, Survey

_MOST_SUGGESTIONS = 4
_MOST_ATTEMPTS = 8
_CONVINCING_QUALITY = 3.0


def survey_page(document: Document, known_urls: Collection[str] = ()) -> Survey:
    """Surveys a page, preferring selectors that find `known_urls`, the posts already stored."""
    page = parse(document)
    measures = measure(page)
    boilerplate = find_boilerplate(measures)
    lists = link_lists(measures, boilerplate)
    has_posts = any(found.quality >= _CONVINCING_QUALITY for found in lists)
    needs_javascript = not has_posts and is_javascript_only(measures, boilerplate)
    suggestions = (
        () if needs_javascript else _suggestions(measures, link_choices(lists, known_urls))
    )
    return Survey(
        site_name=site_name(page),
        feed_urls=feed_urls(page),
        links=tuple(islice(suggestions, _MOST_SUGGESTIONS)),
        next_page=next_page_selector(page),
        needs_javascript=needs_javascript,
    )


def _suggestions(measures: Measures, candidates: Iterable[list[LinkList]]) -> Iterator[Suggestion]:
    """Each way to read the page that gives a result of its own, read as a real run would."""
    page = measures.page
    results: list[set[str]] = [set()]
    for choice in islice(candidates, _MOST_ATTEMPTS):
        selector = build_selector(measures, [found.links for found in choice])
        entries = read_entries(page, page.soup.select(selector))
        if (posts := {page_key(entry.url) for entry in entries}) not in results:
            results.append(posts)
            yield Suggestion(selector, entries)
