"""Finds out what an unknown web page offers a collector."""

from collections.abc import Collection

from collection.extraction.documents import Document
from collection.extraction.listings.markup import parse
from collection.extraction.listings.reader import read_listing
from collection.extraction.results import Suggestion, Survey


def survey_page(document: Document, known_urls: Collection[str] = ()) -> Survey:
    page = parse(document)
    feeds = page.soup.select('link[rel~=alternate]:is([type*="rss"], [type*="atom"])')
    links = [
        Suggestion(selector, entries)
        for selector in ("h2 a", "h3 a", "article")
        if (entries := read_listing(document, {"links": selector}).entries)
    ]
    links.sort(key=lambda found: -sum(entry.url in known_urls for entry in found.entries))
    return Survey(
        site_name=page.soup.title.get_text().strip() if page.soup.title else "",
        feed_urls=tuple(filter(None, map(page.target, feeds))),
        links=tuple(links),
        next_page="a[rel~=next]" if page.soup.select_one("a[rel~=next]") else "",
    )
