import pytest

from collection.extraction.listings.survey import survey_page

from .pages import SITE, document


def declared(href, kind="application/rss+xml", title=""):
    return f'<link rel="alternate" type="{kind}" title="{title}" href="{href}">'


def feeds(html, path="/"):
    return [url.removeprefix(SITE) for url in survey_page(document(html, path)).feed_urls]


@pytest.mark.parametrize(
    ("head", "path", "name"),
    [
        ('<meta property="og:site_name" content="Orchard"><title>Pears</title>', "/", "Orchard"),
        ("<title>Orchard – Notes from a wet valley</title>", "/", "Orchard"),
        ("<title>Pears and apples | Orchard</title>", "/fruit/", "Orchard"),
        ("<title>Orchard » Blog » Page 2</title>", "/blog/page/2", "Orchard"),
        ("<title>\n Home </title>", "/", "blog.test"),
        (f"<title>{'Far too long ' * 9}</title>", "/", "blog.test"),
        ("", "/", "blog.test"),
    ],
)
def test_site_name_is_short(head, path, name):
    assert survey_page(document(head, path)).site_name == name


def test_declared_feeds_come_before_linked_ones_and_each_once():
    html = '<a href="/rss.xml">RSS</a><a href="/feed/">Feed</a>' + declared("/feed/")
    assert feeds(html) == ["/feed/", "/rss.xml"]


@pytest.mark.parametrize(
    ("path", "own"), [("/category/soil/", "/category/soil/feed/"), ("/?cat=3", "/?feed=rss2&cat=3")]
)
def test_feed_of_the_section_comes_first(path, own):
    assert feeds(declared("/feed/") + declared(own), path) == [own, "/feed/"]


def test_declared_feed_may_be_json_or_on_another_host():
    html = declared("https://feeds.test/orchard") + declared("/feed.json", "application/json")
    assert feeds(html) == ["https://feeds.test/orchard", "/feed.json"]


@pytest.mark.parametrize(
    "html",
    [
        declared("/comments/feed/"),
        declared("/?feed=comments-rss2"),
        declared("/blog/feed/", title="Orchard » Blog Comments Feed"),
        declared("/wp-json/wp/v2/pages/2", "application/json"),
        declared("/oembed?format=xml", "text/xml+oembed"),
        declared("/de/", "text/html"),
        declared("javascript:go()"),
        '<a href="https://friend.test/feed/">A friend</a>',
        '<a href="/how-to-feed">Feeding trees</a>',
        '<a href="/tag/rss/">rss</a>',
    ],
)
def test_other_things_are_not_feeds(html):
    assert feeds(html) == []
