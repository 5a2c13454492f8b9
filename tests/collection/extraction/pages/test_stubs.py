import json

import pytest

from collection.extraction.results import BOT_CHECK
from tests.collection.extraction.pages.samples import (
    HEADLINE,
    PARAGRAPHS,
    STORY,
    TEXT,
    article,
    read,
)

TITLE = "The tide mill turns again"
REFRESH = '<meta http-equiv="Refresh" content="2; URL=\'/moved\'">'
SCRIPT = '<script src="/app.js"></script>'
FRAME = '<nav><a href="/">Home</a></nav>{}<footer>Mill Works, Hull, open since 1904.</footer>'


def linked_data(body):
    data = json.dumps({"@type": "NewsArticle", "articleBody": body})
    return f'<script type="application/ld+json">{data}</script>'


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (REFRESH, ""),
        (REFRESH, '<h1>Redirecting…</h1><a href="/moved">Follow this link if nothing happens.</a>'),
        (REFRESH, f"<p>You are being redirected to “{TITLE}”.</p>"),
        (REFRESH, "<p>Een ogenblik geduld.</p>"),
        (f"{SCRIPT}<noscript>{REFRESH}</noscript>", ""),
    ],
)
def test_a_page_with_no_article_leads_where_it_refreshes_to(head, body):
    page = read(body, head=head, title=TITLE)
    assert (page.refresh_url, page.has_article) == ("https://example.org/moved", False)


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (REFRESH, article()),
        (f"<noscript>{REFRESH}</noscript>", f"{HEADLINE}<p>Gone sailing.</p>"),
        ('<meta http-equiv="refresh" content="300">', f"{HEADLINE}<p>Gone sailing.</p>"),
    ],
)
def test_a_page_with_an_article_keeps_it(head, body):
    page = read(body, head=head)
    assert (page.refresh_url, page.has_article) == ("", True)


def test_a_redirect_notice_is_no_article_even_without_a_meta_refresh():
    assert not read("<p>You will be redirected in a moment.</p>").has_article


@pytest.mark.parametrize(
    "inside", ['<div id="root"></div>', "<div>Loading…</div>", "<main></main>"]
)
def test_a_page_that_waits_for_its_script_needs_javascript(inside):
    page = read(FRAME.format(inside) + SCRIPT, title=TITLE)
    assert (page.needs_javascript, page.has_article) == (True, False)


def test_a_short_post_with_a_loading_widget_does_not():
    page = read(f"{HEADLINE}<p>Gone sailing.</p><div>Loading...</div>{SCRIPT}", title=TITLE)
    assert (page.needs_javascript, page.has_article) == (False, True)


@pytest.mark.parametrize("title", ["Just a moment...", "Mill Works"])
def test_a_bot_check_is_not_mistaken_for_a_page_that_needs_javascript(title):
    plea = "<noscript>Enable JavaScript and cookies to continue</noscript>"
    page = read(plea + SCRIPT, head=f"<title>{title}</title>{REFRESH}")
    assert (page.blocked_as, page.needs_javascript, page.refresh_url) == (BOT_CHECK, False, "")


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Down for maintenance</h1><p>Thank you for your patience.</p>",
        "<h1>We’ll be back soon!</h1>",
        "<h1>503 Service Unavailable</h1>",
        "<h1>Service Temporarily Unavailable</h1>",
        "<p>Briefly unavailable for scheduled maintenance. Check back in a minute.</p>",
        "<p>Our servers are too busy.</p>",
        "<h1>Oh dear</h1><p>That did not work. Please try again later.</p>",
        "<h1>Wartungsarbeiten</h1>",
    ],
)
def test_a_notice_of_maintenance_or_overload_is_temporary(body):
    page = read(body, title=TITLE, summary=PARAGRAPHS[0])
    assert page.is_temporary
    assert page.blocked_as


def test_a_missing_page_and_a_post_about_maintenance_are_not_temporary():
    assert not read("<h1>Page not found</h1><p>Please try again later.</p>").is_temporary
    assert read(f"<h1>Maintenance</h1>{STORY}", title="Maintenance").has_article


@pytest.mark.parametrize("shown", [0, 2])
def test_json_ld_gives_the_text_that_the_page_does_not_show(shown):
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[:shown])
    assert read(HEADLINE + paragraphs, head=linked_data("\n".join(PARAGRAPHS))).text == TEXT


def test_json_ld_is_passed_over_when_it_adds_only_boilerplate():
    plea = "Our shop sells flour, oats and guide books on every day of the week but Monday. " * 2
    page = read(article(after=f'<div class="promo">{plea}</div>'), head=linked_data(TEXT + plea))
    assert page.text == TEXT


def test_a_short_post_inside_noscript_is_read():
    plea = "<noscript>This site works best with JavaScript.</noscript>"
    body = f'<div id="app"></div>{plea}<noscript>{HEADLINE}<p>{PARAGRAPHS[0]}</p></noscript>'
    page = read(body + SCRIPT)
    assert (page.text, page.has_article) == (PARAGRAPHS[0], True)


@pytest.mark.parametrize(
    ("href", "url"), [("/mill", "https://example.org/mill"), ("/", ""), ("javascript:go()", "")]
)
def test_the_canonical_address_is_a_web_page_other_than_home(href, url):
    assert read(article(), head=f'<link rel="canonical" href="{href}">').canonical_url == url
