"""Reads the article on a web page."""

from collections.abc import Mapping
from dataclasses import replace

from collection.extraction.addresses import is_home
from collection.extraction.documents import Document
from collection.extraction.pages.blocked import REDIRECT_NOTICE, STRANGE_NOTICE, blocked_as
from collection.extraction.pages.blocked_kinds import JAVASCRIPT, UNAVAILABLE
from collection.extraction.pages.next_page import find_next_page
from collection.extraction.pages.reading import Reading
from collection.extraction.pages.stubs import refresh_url, says_redirect
from collection.extraction.pages.title_match import matches_entry
from collection.extraction.results import Entry, ExtractedPage
from collection.extraction.selectors import PAGE_KEYS
from processing.text.links import absolute_url
lazy from collection.extraction.pages.selectors import select  # beautifulsoup4 is slow to load


def read_page(document: Document, selectors: Mapping[str, str], entry: Entry) -> ExtractedPage:
    """The page's article. Its date and authors are looked for only if the entry lacks them."""
    if document.content_type.strip().lower().startswith("text/plain"):
        text = "\n".join(document.text().replace("\0", "").splitlines()).strip("\n").rstrip()
        return ExtractedPage(text, matches_entry=matches_entry(text, entry), has_article=bool(text))

    html = document.utf8()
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
    page = _judged(page, reading)
    return _with_links(page, reading) if page.has_article else page


def _judged(page: ExtractedPage, reading: Reading) -> ExtractedPage:
    """Says so if the page has no article, and what it has instead."""
    kind = blocked_as(page, reading)
    may_lead_on = kind in ("", JAVASCRIPT.name, STRANGE_NOTICE)
    target = refresh_url(page, reading) if may_lead_on else ""
    if page.text and not (kind or target or says_redirect(page, reading)):
        return page
    return replace(
        page,
        has_article=False,
        matches_entry=False,
        blocked_as=kind or (REDIRECT_NOTICE if page.text else ""),
        is_temporary=kind == UNAVAILABLE.name,
        needs_javascript=kind == JAVASCRIPT.name,
        refresh_url=target,
    )


def _with_links(page: ExtractedPage, reading: Reading) -> ExtractedPage:
    canonical = absolute_url(reading.declared.canonical_link, reading.url)
    return replace(
        page,
        canonical_url="" if is_home(canonical) else canonical,
        next_page=find_next_page(reading.tree, reading.url, reading.entry.url),
    )


def _editors_choice(html: bytes, selectors: Mapping[str, str]) -> tuple[bytes, ExtractedPage]:
    given = {key: selectors[key] for key in PAGE_KEYS if selectors.get(key)}
    if not given:
        return b"", ExtractedPage(text="")
    return select(html, given)
