import subprocess
import sys
from datetime import UTC, datetime

import pytest

from collection.extraction.documents import Document
from collection.extraction.pages.article import read_page
from collection.extraction.results import Entry, ExtractedPage
from tests.collection.extraction.pages.samples import PARAGRAPHS, URL, article, read


def test_plain_text_is_its_own_text():
    document = Document(URL, "Text/Plain; charset=utf-8", b"  a <b>\r\n\r\n    c\r\n")
    assert read_page(document, {}, Entry(URL, "")).text == "  a <b>\n\n    c"


@pytest.mark.parametrize("body", [b"", b"<frameset><frame src=a></frameset>", b"<p> </p>"])
def test_a_page_without_text_gives_none(body):
    page = read_page(Document(URL, "text/html", body), {}, Entry(URL, ""))
    assert page == ExtractedPage(text="", has_article=False)


def test_what_the_entry_knows_is_not_looked_for():
    body = article(byline="<p>By A. Author, 2 May 2024</p>")
    page = read(body, title="Mill", authors=("B",), published_at=datetime(2024, 1, 1, tzinfo=UTC))
    assert (page.title, page.authors, page.published_at) == ("The tide mill turns again", (), None)


@pytest.mark.parametrize(
    ("entry", "matches"),
    [
        ({"title": "Volunteers get the tide mill grinding"}, True),
        ({"title": "Entry 12", "summary": PARAGRAPHS[0]}, True),
        ({"title": "Entry 12"}, False),
        ({"title": "Tide mill"}, False),
        ({"title": "Council closes the swimming pool"}, False),
        ({}, False),
    ],
)
def test_text_matches_only_an_entry_that_is_clearly_its_own(entry, matches):
    assert read(article(), **entry).matches_entry is matches


def test_text_without_spaces_can_match():
    assert read("<p>河口的潮汐磨坊今年春天重新转动了。</p>", title="潮汐磨坊重新转动").matches_entry


def test_reading_a_page_imports_no_slow_library():
    script = (
        "import sys; from tests.collection.extraction.pages.samples import *; read(article());"
        "print(sorted({'bs4', 'lxml', 'trafilatura', 'django'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_page_is_read_in_its_charset(charset):
    body = '<meta charset="cp1252"><title>Café</title><p>It’s open.</p>'.encode(charset)
    page = read_page(Document(URL, "text/html", body), {}, Entry(URL, ""))
    assert (page.title, page.text) == ("Café", "It’s open.")


@pytest.mark.parametrize("selectors", [{}, {"content": "p", "remove": "b"}])
def test_a_stray_byte_in_a_page_spoils_only_itself(selectors):
    html = '<h1 id="@">A@</h1><p class="@">It’s <a href="#@">@</a><img alt="@"><b></b></p>'
    document = Document(URL, "text/html; charset=utf-8", html.encode().replace(b"@", b"\x92"))
    assert read_page(document, selectors, Entry(URL, "")).text == "It’s \ufffd"
