"""Reads the article on a web page."""

from collections.abc import Mapping
from dataclasses import replace

from collection.extraction.documents import Document
from collection.extraction.pages.blocked import blocked_as
from collection.extraction.pages.reading import Reading
from collection.extraction.pages.title_match import matches_entry
from collection.extraction.results import Entry, ExtractedPage
from collection.extraction.selectors import PAGE_KEYS


def read_page(document: Document, selectors: Mapping[str, str], entry: Entry) -> ExtractedPage:
    """The page's article. Its date and authors are looked for only if the entry lacks them."""
    html = document.text()
    if document.content_type.strip().lower().startswith("text/plain"):
        text = "\n".join(html.replace("\0", "").splitlines()).strip("\n").rstrip()
        return ExtractedPage(text, matches_entry=matches_entry(text, entry))

    reading = Reading(html, document.url, entry)
    remainder, chosen = _editors_choice(html, selectors)
    text = chosen.text or (Reading(remainder, document.url, entry) if remainder else reading).text
    page = ExtractedPage(
        text=text,
        title=chosen.title or reading.title,
        published_at=chosen.published_at or (None if entry.published_at else reading.dating.best),
        authors=chosen.authors or (() if entry.authors else reading.authors),
        matches=chosen.matches,
        matches_entry=matches_entry(text, entry),
    )
    if kind := blocked_as(page, reading):
        return replace(page, blocked_as=kind, matches_entry=False, has_article=False)
    return replace(page, has_article=bool(text))


def _editors_choice(html: str, selectors: Mapping[str, str]) -> tuple[str, ExtractedPage]:
    given = {key: selectors[key] for key in PAGE_KEYS if selectors.get(key)}
    if not given:
        return "", ExtractedPage(text="")
    # Importing beautifulsoup4 costs as much as reading dozens of pages.
    from collection.extraction.pages.selectors import select

    return select(html, given)
