from datetime import UTC, datetime

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from processing.delivery.briefings.drafts import Draft
from processing.delivery.briefings.formats import as_html, as_markdown
from tests.factories import TopicFactory
from tests.processing.delivery.deciding import pick

pytestmark = pytest.mark.django_db

MARKUP = [
    "<script>alert(1)</script> &amp; <b>",
    "x](javascript:alert(1)) ![y](http://a.example/i.png) \\",
    "# *one* _two_ `three` snake_case ~~four~~ #",
    "1. first",
    "- 5 degrees",
    "> quoted",
    "[a]: http://a.example",
    "===",
]


def rendered_markdown(document):
    return MarkdownIt("commonmark").enable("strikethrough").render(as_markdown(document))


def soup(render):
    return BeautifulSoup(render(Draft.of(None).document()), "html.parser")


@pytest.mark.parametrize("render", [as_html, rendered_markdown])
def test_an_item_has_its_link_source_date_summary_and_key_points_or_else_an_excerpt(render):
    day = datetime(2026, 3, 4, 12, tzinfo=UTC)
    url = "https://a.example/tides_(sea)?a=1&b=2"
    values = {"url": url, "origin__name": "Field Notes", "published_at": day}
    pick("Tides", summary="They rise.", key_points=["Twice a day"], content="Unused.", **values)
    pick("Bees", content="word " * 500)
    page = soup(render)
    assert page.find("a", string="Tides")["href"].replace("%28", "(").replace("%29", ")") == url
    for words in ("Field Notes · 4 March 2026", "They rise.", "Twice a day", "word word…"):
        assert words in page.text
    assert "Unused." not in page.text


@pytest.mark.parametrize("render", [as_html, rendered_markdown])
def test_text_stays_text_and_only_web_addresses_are_links(render):
    for text in MARKUP:
        named = {"origin__name": text, "topic": TopicFactory(name=text)}
        pick(text, summary=f"Before\n{text}", key_points=[text], **named)
    pick("Unlinked", url="javascript:alert(1)")
    page = soup(render)
    assert [page.text.count(text) for text in MARKUP] == [5] * len(MARKUP)
    assert not page.find_all(["script", "b", "img", "em", "code", "s", "ol"])
    assert [link["href"][:21] for link in page("a")] == ["https://news.example/"] * len(MARKUP)


def test_html_for_email_needs_nothing_outside_its_elements():
    pick("Tides")
    page = soup(as_html)
    assert not page.find_all(["style", "link", "script", "img"])
    assert all("style" in element.attrs for element in page(["h1", "h3", "a", "p"]))
