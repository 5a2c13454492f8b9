from datetime import UTC, datetime

import pytest

from tests.collection.extraction.pages.samples import ASIDE, PARAGRAPHS, TEXT, article, read

BOX = f"""<aside><b>Other title</b><i>By B. Author</i><time datetime="2024-05-02">May</time>
<div><div>{ASIDE}</div></div><u></u></aside>"""


def test_selectors_win_over_the_automatic_choice():
    selectors = {"title": "b", "author": "i", "published": "time", "content": "aside div"}
    page = read(article(after=BOX), selectors=selectors)
    assert (page.title, page.authors, page.text) == ("Other title", ("B. Author",), ASIDE)
    assert page.published_at == datetime(2024, 5, 2, tzinfo=UTC)
    assert page.matches == {"title": 1, "author": 1, "published": 1, "content": 2}


@pytest.mark.parametrize("selector", [".gone", "u", "p["])
@pytest.mark.parametrize("key", ["title", "author", "published", "content"])
def test_a_selector_that_gives_nothing_counts_zero_and_changes_nothing(key, selector):
    body = article(byline="<p>By A. Author, 2 May 2024</p>", after=BOX)
    page = read(body, selectors={key: selector})
    assert page.matches.pop(key) == 0
    assert page == read(body)


@pytest.mark.parametrize("content", [{}, {"content": "article p"}, {"content": ".gone"}])
def test_remove_applies_to_chosen_and_automatic_text(content):
    page = read(article(f"<p class=x>{ASIDE}</p>"), selectors={"remove": ".x", **content})
    assert (page.text, page.matches["remove"]) == (TEXT, 1)


def test_what_is_removed_from_the_text_can_still_be_read():
    body = article(byline="<p class=x>By <b>A. Author</b>, 2 May 2024</p>")
    page = read(body, selectors={"remove": ".x, .x b", "author": ".x b"})
    assert (page.text, page.authors, page.published_at.day) == (TEXT, ("A. Author",), 2)


def test_selectors_see_the_tree_that_a_browser_shows():
    body = "<table><tr><td>a<td>b<tr><td>c<td>d</table>"
    assert read(body, selectors={"content": "tbody > tr"}).text == "a | b\nc | d"


def test_a_meta_tag_gives_its_content():
    page = read(article(), head="<meta name=who content=Desk>", selectors={"author": "[name=who]"})
    assert page.authors == ("Desk",)


def test_keys_for_listings_and_empty_selectors_are_ignored():
    page = read(article(), selectors={"links": "a", "next_page": "a", "content": ""})
    assert page.matches == {}
    assert page.text.startswith(PARAGRAPHS[0])
