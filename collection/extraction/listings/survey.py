"""Finds out what an unknown web page offers a collector."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from collection.extraction.documents import Document
from collection.extraction.listings.composer import compose
from collection.extraction.listings.lists import LinkList, companions, ranked_lists
from collection.extraction.listings.markup import page_key, parse
from collection.extraction.listings.outline import Outline, outline_of
from collection.extraction.listings.paging import next_page_selector
from collection.extraction.listings.reader import read_entries
from collection.extraction.listings.site import feed_urls, is_script_shell, site_name
from collection.extraction.results import Suggestion, Survey

_MOST_SUGGESTIONS = 4
_MOST_ATTEMPTS = 8
_CONVINCING_QUALITY = 3.0


def survey_page(document: Document, known_urls: Collection[str] = ()) -> Survey:
    """Surveys a page, preferring selectors that find `known_urls`, the posts already stored."""
    page = parse(document)
    outline = outline_of(page)
    lists = ranked_lists(outline, known_urls)
    has_posts = any(found.quality >= _CONVINCING_QUALITY for found in lists)
    needs_javascript = not has_posts and is_script_shell(outline)
    suggestions = () if needs_javascript else _suggestions(outline, lists)
    return Survey(
        site_name=site_name(page),
        feed_urls=feed_urls(page),
        links=tuple(islice(suggestions, _MOST_SUGGESTIONS)),
        next_page=next_page_selector(page),
        needs_javascript=needs_javascript,
    )


def _suggestions(outline: Outline, lists: Sequence[LinkList]) -> Iterator[Suggestion]:
    """Each reading of the page that gives a result of its own, read as a real run would."""
    page = outline.page
    results: list[set[str]] = [set()]
    for reading in islice(_readings(lists), _MOST_ATTEMPTS):
        selector = compose(outline, [found.links for found in reading])
        entries = read_entries(page, page.soup.select(selector))
        if (posts := {page_key(entry.url) for entry in entries}) not in results:
            results.append(posts)
            yield Suggestion(selector, entries)


def _readings(lists: Sequence[LinkList]) -> Iterator[list[LinkList]]:
    """The likeliest list with its companions, then each list alone."""
    tried: list[set[str]] = []
    if lists and (others := list(companions(lists[0], lists))):
        yield [lists[0], *others]
    for found in lists:
        if found.posts not in tried:
            tried.append(found.posts)
            yield [found]
