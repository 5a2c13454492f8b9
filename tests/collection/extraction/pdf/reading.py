from collection.extraction.documents import Document
from collection.extraction.pdf.paper import read_pdf
from tests.pdfs import make_pdf

PROSE = "The garden was measured at dawn, and the figures were written down with care. " * 6
ENTRIES = (
    "[1] A. Author, Gardens at dawn (2019).\n"
    "[2] B. Author, Gardens at noon (2020).\n"
    "[3] C. Author, Gardens at dusk (2021)."
)


def read(body):
    return read_pdf(Document("https://example.org/paper.pdf", "application/pdf", body))


def sections(*paragraphs, **options):
    return read(make_pdf(*paragraphs, **options)).sections


def with_prose(*headings):
    return [part for heading in headings for part in (heading, PROSE)]
