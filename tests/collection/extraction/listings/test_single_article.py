import pytest

from collection.extraction.listings.survey import survey_page
from tests.collection.extraction.pages.samples import article

from .pages import SITE, TEASER, document, repeat
from .themes import THEMES

CARD = '<div class="post"><h2><a href="/notes/{slug}">{title}</a></h2><time>{date}</time></div>'
MENU = '<nav><a href="/">Home</a><a href="/notes">Notes</a><a href="/notes/2024/">2024</a></nav>'
LONG = "".join(f"<p>{number}. {TEASER}</p>" for number in range(12))


@pytest.mark.parametrize("body", [article(), article(LONG, after=repeat(CARD, range(4)))])
def test_an_article_is_recognised_and_its_section_and_site_are_offered(body):
    survey = survey_page(document(MENU + body, "/notes/2024/the-mill-turns"))
    assert (survey.is_article, survey.listing_urls) == (True, (f"{SITE}/notes", f"{SITE}/"))


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_listing_is_no_article(theme):
    assert not survey_page(theme.page(range(theme.posts))).is_article


@pytest.mark.parametrize("path", ["/", "/research", "/notes"])
def test_a_listing_with_a_long_introduction_is_no_article(path):
    page = f'<meta property="og:type" content="article">{LONG}{repeat(CARD, range(4))}'
    assert not survey_page(document(page, path)).is_article
