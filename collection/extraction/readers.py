"""The readers, as the main process names them when it hands work to a parser process.

Their imports are lazy, so the main process never pays for one.
"""

from collections.abc import Collection, Mapping

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.results import (
    ArxivReply,
    Entry,
    ExtractedPage,
    ListingPage,
    ParsedFeed,
    Pdf,
    Survey,
)
lazy from collection.extraction.arxiv import read_reply
lazy from collection.extraction.feeds.reader import read_feed
lazy from collection.extraction.listings.reader import read_listing
lazy from collection.extraction.listings.survey import survey_page
lazy from collection.extraction.pages.article import read_page
lazy from collection.extraction.pdf.paper import read_pdf


def feed(document: Document) -> ParsedFeed:
    return read_feed(document)


def arxiv_reply(document: Document) -> ArxivReply:
    return read_reply(document)


def listing(document: Document, selectors: Mapping[str, str]) -> ListingPage:
    return read_listing(document, selectors)


def survey(document: Document, known_urls: Collection[str] = ()) -> Survey:
    return survey_page(document, known_urls)


def pdf(document: Document) -> Pdf:
    return read_pdf(document)


def article(document: Document, selectors: Mapping[str, str], entry: Entry) -> ExtractedPage:
    """What an entry's link leads to: a web page, or now and then a PDF."""
    if document.is_pdf or "application/pdf" in document.content_type:
        paper = pdf(document)
        text = "\n\n".join(paper.sections.values())
        return ExtractedPage(text, paper.title, paper.published_at, paper.authors)
    if not document.is_text:
        raise UnreadableError("The link leads to a file that is not a web page, text or PDF.")
    return read_page(document, selectors, entry)
