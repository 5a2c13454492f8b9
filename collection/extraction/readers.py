"""The readers, as the main process names them when it hands work to a parser process.

Each imports its parser only when called, so the main process never pays for one.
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


def feed(document: Document) -> ParsedFeed:
    from collection.extraction.feeds.reader import read_feed

    return read_feed(document)


def arxiv_reply(document: Document) -> ArxivReply:
    from collection.extraction.arxiv import read_reply

    return read_reply(document)


def listing(document: Document, selectors: Mapping[str, str]) -> ListingPage:
    from collection.extraction.listings.reader import read_listing

    return read_listing(document, selectors)


def survey(document: Document, known_urls: Collection[str] = ()) -> Survey:
    from collection.extraction.listings.survey import survey_page

    return survey_page(document, known_urls)


def pdf(document: Document) -> Pdf:
    from collection.extraction.pdf.paper import read_pdf

    return read_pdf(document)


def article(document: Document, selectors: Mapping[str, str], entry: Entry) -> ExtractedPage:
    """What an entry's link leads to: a web page, or now and then a PDF."""
    if document.is_pdf or "application/pdf" in document.content_type:
        paper = pdf(document)
        text = "\n\n".join(paper.sections.values())
        return ExtractedPage(text, paper.title, paper.published_at, paper.authors)
    if not document.is_text:
        raise UnreadableError("The link leads to a file that is not a web page, text or PDF.")
    from collection.extraction.pages.article import read_page

    return read_page(document, selectors, entry)
