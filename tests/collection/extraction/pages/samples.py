"""Small pages for the tests to read."""

from collection.extraction.documents import Document
from collection.extraction.pages.article import read_page
from collection.extraction.results import Entry

URL = "https://example.org/posts/tide-mill"
PARAGRAPHS = [
    "The tide mill on the estuary turned again this spring, after standing idle for sixty years.",
    "Volunteers rebuilt the sluice gates from green oak, and dredged the pond behind the causeway.",
    "Each ebb gives about four hours of grinding, so the miller's day follows the moon.",
    "The first sacks of flour went to the village bakery, which had sold them all by noon.",
]
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
TEXT = "\n\n".join(PARAGRAPHS)
HEADLINE = "<h1>The tide mill turns again</h1>"
ASIDE = "Something else entirely is said here, at enough length to pass for a real paragraph."


def read(body, *, head="", selectors=None, reached=URL, **entry):
    html = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return read_page(
        Document(reached, "text/html; charset=utf-8", html.encode()),
        selectors or {},
        Entry(**{"url": URL, "title": "", **entry}),
    )


def article(inside="", *, before="", after="", byline=""):
    return f"{before}<article>{HEADLINE}{byline}{STORY}{inside}</article>{after}"
