import pytest

from collection.extraction.listings.survey import survey_page

from .pages import TEASER, document, repeat
from .themes import MENU

SCRIPT = '<script src="/app.js"></script>'


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<div id="root"></div><p>Orchard, since long ago</p>',
        "<app-root></app-root><p>Orchard, since long ago</p>",
        "<noscript>You need to enable JavaScript to run this app.</noscript>",
        f"<nav>{MENU}</nav><main><h1>Blog</h1><p>Loading…</p></main><footer>{TEASER * 9}</footer>",
        '<h1>The orchard blog</h1><div class="skeleton"></div>',
        '<li><h2><a href="/posts/{{ post.slug }}">{{ post.title | trim }}</a></h2></li>',
    ],
)
def test_script_javascript_only_page_is_named_and_gets_no_suggestion(body):
    survey = survey_page(document(f"<title>The orchard blog</title>{SCRIPT}{body}"))
    assert (survey.needs_javascript, survey.links) == (True, ())


@pytest.mark.parametrize(
    "html",
    [
        "",
        f"{SCRIPT}<h1>Blog</h1><p>No posts yet. Come back soon.</p>",
        f'{SCRIPT}<div id="modal-root"></div><p>{TEASER * 9}</p>',
        f'{SCRIPT}<div id="app"></div>'
        + repeat('<li><a href="/{slug}">{title}</a></li>', range(3)),
    ],
)
def test_page_that_stands_without_scripts_is_not_a_javascript_only_page(html):
    assert not survey_page(document(html)).needs_javascript
