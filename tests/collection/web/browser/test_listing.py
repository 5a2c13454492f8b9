import pytest

from collection.extraction.results import Entry, ExtractedPage
from collection.models import Reason, ScraperSetting
from collection.scrapers import rendering
from collection.scrapers.rendering import render_article, render_listing
from collection.web.client import PAGE
from collection.web.errors import FetchError
from tests.collection.web.browser.app import App
from tests.server import Reply


@pytest.fixture
def source(site, monkeypatch):
    monkeypatch.setattr(rendering, "PATIENCE_FOR_MORE", 0.5)
    return ScraperSetting(url=site.url("/blog"), selectors={"links": ".card a"})


def pages_asked_for(site):
    return [int(request.query["page"]) for request in site.hits("/api/posts")]


@pytest.mark.slow
@pytest.mark.parametrize("paging", ["button", "scroll"])
def test_each_press_or_scroll_is_a_page_until_the_list_ends(context, site, source, paging):
    App(site, posts=12, paging=paging)
    sizes, page_url = [], source.url
    while page_url:
        listing = render_listing(context, source, page_url)[1]
        sizes.append(len(listing.entries))
        page_url = listing.next_page

    assert sizes == [5, 10, 12, 12]
    assert pages_asked_for(site) == [1, 2, 3]
    assert len(site.hits("/blog")) == 1
    assert not site.hits("/covers")
    assert not site.hits("/fonts")


@pytest.mark.slow
def test_a_later_run_presses_its_way_back_and_a_failed_press_is_not_the_end(context, site, source):
    app = App(site, posts=30)
    listing = render_listing(context, source, f"{source.url}#gleanery-more-2")[1]
    assert (len(listing.entries), pages_asked_for(site)) == (15, [1, 2, 3])

    site["/api/posts"] = Reply(status=503)
    with pytest.raises(FetchError, match="503") as raised:
        render_listing(context, source, listing.next_page)
    assert not raised.value.permanent

    site["/api/posts"] = app.list_posts
    entries = render_listing(context, source, listing.next_page)[1].entries
    assert len(entries) == 20


def test_no_browser_starts_for_a_bot_check_or_a_page_with_an_article(
    context, site, source, settings
):
    settings.GLEANERY_BROWSER = "no-such-program"
    site["/blog"] = (
        "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>"
    )
    with pytest.raises(FetchError, match="bot check") as raised:
        render_listing(context, source, source.url)
    assert raised.value.reason == Reason.BLOCKED_PAGE

    download, article = context.web.get(source.url, PAGE), ExtractedPage("Text")
    assert render_article(context, source, download, article, Entry("", ""))[1] is article


def test_a_missing_browser_is_named(context, site, source, settings):
    App(site, posts=1)
    settings.GLEANERY_BROWSER = "no-such-program"
    with pytest.raises(FetchError, match="GLEANERY_BROWSER") as raised:
        render_listing(context, source, source.url)
    assert not raised.value.permanent
