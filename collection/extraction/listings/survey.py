"""Finds out what an unknown web page offers a collector."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from collection.extraction.documents import Document
from collection.extraction.listings.composer import compose
from collection.extraction.listings.furniture import find_furniture
from collection.extraction.listings.lists import LinkList, link_lists
from collection.extraction.listings.markup import page_key, parse
from collection.extraction.listings.outline import Outline, outline_of
from collection.extraction.listings.paging import next_page_selector
from collection.extraction.listings.ranking import readings
from collection.extraction.listings.reader import read_entries
from collection.extraction.listings.shells import is_script_shell
from collection.extraction.listings.site import feed_urls, site_name
from collection.extraction.results import Suggestion, Survey

_MOST_SUGGESTIONS = 4
_MOST_ATTEMPTS = 8
_CONVINCING_QUALITY = 3.0


def survey_page(document: Document, known_urls: Collection[str] = ()) -> Survey:
    """Surveys a page, preferring selectors that find `known_urls`, the posts already stored."""
    page = parse(document)
    outline = outline_of(page)
    furniture = find_furniture(outline)
    lists = link_lists(outline, furniture)
    has_posts = any(found.quality >= _CONVINCING_QUALITY for found in lists)
    needs_javascript = not has_posts and is_script_shell(outline, furniture)
    suggestions = () if needs_javascript else _suggestions(outline, readings(lists, known_urls))
    return Survey(
        site_name=site_name(page),
        feed_urls=feed_urls(page),
        links=tuple(islice(suggestions, _MOST_SUGGESTIONS)),
        next_page=next_page_selector(page),
        needs_javascript=needs_javascript,
    )


def _suggestions(outline: Outline, candidates: Iterable[list[LinkList]]) -> Iterator[Suggestion]:
    """Each reading of the page that gives a result of its own, read as a real run would."""
    page = outline.page
    results: list[set[str]] = [set()]
    for reading in islice(candidates, _MOST_ATTEMPTS):
        selector = compose(outline, [found.links for found in reading])
        entries = read_entries(page, page.soup.select(selector))
        if (posts := {page_key(entry.url) for entry in entries}) not in results:
            results.append(posts)
            yield Suggestion(selector, entries)
