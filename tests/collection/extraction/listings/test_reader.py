from datetime import UTC, datetime

import pytest

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.listings.reader import read_listing

from .pages import SITE, TEASER, document

TITLE = "Pruning old pear trees"
MARCH_28 = datetime(2024, 3, 28, tzinfo=UTC)


def entries(html, links="a", path="/blog/"):
    return read_listing(document(html, path), {"links": links}).entries


def paths(html, links="a"):
    return [entry.url.removeprefix(SITE) for entry in entries(html, links)]


@pytest.mark.parametrize("links", ["h2 a", "h2", "article", "h2 em", "article, h2"])
def test_selector_may_name_the_link_its_card_or_a_part_of_it(links):
    card = """<article><a href="/author/desk">The Sample Desk and its many friends</a>
        <h2><a href="{0}"><em>Post</em> {0}</a></h2></article>"""
    assert paths(card.format("b") + card.format("a"), links) == ["/blog/b", "/blog/a"]


def test_card_without_a_heading_gives_the_link_that_it_repeats():
    html = """<li><a href="/pears"><img></a><a href="/club">The long name of a garden club</a>
        <a href="/pears">Pears</a></li>"""
    assert [(e.url, e.title) for e in entries(html, "li")] == [(f"{SITE}/pears", "Pears")]


def test_base_href_is_obeyed_and_spaces_around_links_are_not():
    assert paths('<base href="/news/"><a href=" one\n\t">One</a>') == ["/news/one"]


@pytest.mark.parametrize(
    "href",
    ["#", "#top", "", "javascript:go()", "mailto:a@b.test", "/blog", "/blog/#top", "http://[x"],
)
def test_link_to_no_other_page_is_skipped(href):
    assert paths(f'<a href="{href}">Skip</a><a href="/kept">Kept</a>') == ["/kept"]


def test_card_without_a_link_is_skipped_but_counted():
    page = read_listing(document('<li>Soon</li><li><a href="/a">A</a></li>'), {"links": "li"})
    assert (len(page.entries), page.matches) == (1, {"links": 2})


def test_no_match_gives_no_entries_and_says_so():
    page = read_listing(document("<p>Empty</p>"), {"links": "h2 a", "next_page": ".older"})
    assert (page.entries, page.next_page) == ((), "")
    assert page.matches == {"links": 0, "next_page": 0}


def test_post_linked_many_ways_is_listed_once():
    hrefs = ["/a#comments", "/a", "/a/", "/a?utm_source=list", "/a#part-2"]
    assert paths("".join(f'<a href="{href}">A</a>' for href in hrefs)) == ["/a"]


@pytest.mark.parametrize(
    "hrefs", [["/?p=1", "/?p=2"], ["/Mw", "/MW"], ["/notes#v1", "/notes#v2"], ["/blog/#/a"]]
)
def test_posts_told_apart_by_little_stay_apart(hrefs):
    assert paths("".join(f'<a href="{href}">A</a>' for href in hrefs)) == hrefs


def test_jump_to_the_rest_of_a_post_is_not_part_of_its_address():
    assert paths('<a href="/a#more-12">Read more</a>') == ["/a"]


@pytest.mark.parametrize(
    "card",
    [
        f'<a href="/a"><img></a><h2><a href="/a">{TITLE}</a></h2><a href="/a">Read more</a>',
        f'<h3>{TITLE}</h3><a href="/a">Continue reading →</a>',
        f'<h3>{TITLE}</h3><a href="/a">Weiterlesen</a>',
        f'<a href="/a">28 March 2024</a><a href="/a">{TITLE}</a>',
        f'<a href="/a"><h6>Fruit</h6><h3>{TITLE}</h3><p>{TEASER}</p></a>',
        f'<a href="/a"><span>Mar 28, 2024</span><span>Fruit</span><span>{TITLE}</span></a>',
        f'<a href="/a"><div>{TITLE}</div><div>{TEASER}</div></a>',
        f'<a href="/a"><strong>{TITLE}</strong><br>{TEASER}</a>',
        f'<a href="/a">{TITLE} <small>4 min read</small></a>',
        f'<a href="/a">2024-03-28 – {TITLE}</a>',
        f'<a href="/a" aria-label="post link to {TITLE}"></a>',
        f'<a href="/a"><img alt="{TITLE}"></a>',
        f'<a href="/a">Continue reading <span class="sr-only">{TITLE}</span></a>',
        '<a href="/a">Pruning <em>old</em>\n <span>pear</span> trees<!-- new --></a>',
        '<h2><a href="/a"><span>Pruning</span> <span>old pear trees</span></a></h2>',
        f'<a href="/a"><svg><title>An arrow icon here</title></svg>{TITLE}</a>',
    ],
)
def test_title_is_the_posts_own(card):
    assert [entry.title for entry in entries(f"<article>{card}</article>")] == [TITLE]


@pytest.mark.parametrize("title", ["1984", "1.2.10", "Read the room", "What changed in May 2024"])
def test_title_that_resembles_a_date_or_prompt_is_kept(title):
    assert entries(f'<a href="/a">{title}</a>')[0].title == title


@pytest.mark.parametrize("label", ["Read more", "March 28, 2024", "»", "►", "<img>"])
def test_post_without_a_title_gets_none(label):
    assert entries(f'<li><a href="/a">{label}</a></li>')[0].title == ""


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ('<time datetime="2024-03-28">Thursday</time>', MARCH_28),
        ('<time class="updated" datetime="2025-01-01"></time>28 March 2024', MARCH_28),
        ("<span>Posted on March 28th, 2024 by A. Author</span>", MARCH_28),
        ("<span>28. März 2024</span>", MARCH_28),
        ("<span>Updated March 28, 2024</span>", None),
        ("<span>03/04/2024</span>", None),
        ("<span>March 28</span>", None),
        ("<span>March 28, 2024</span><span>April 2, 2024</span>", None),
        ("<p>The fair opens on March 28, 2024.</p>", None),
    ],
)
def test_date_is_read_only_where_it_is_clear(byline, expected):
    html = f'<li><a href="/a">Plans for June 5, 2030</a>{byline}</li>'
    assert entries(html)[0].published_at == expected


def test_post_does_not_take_its_neighbours_date_or_summary():
    html = f"""<ul><li><a href="/a">A</a></li>
        <li><a href="/b">B</a><time>March 28, 2024</time><p>{TEASER}</p></li></ul>"""
    assert [(e.published_at, e.summary) for e in entries(html)] == [(None, ""), (MARCH_28, TEASER)]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (f'<div class="excerpt">{TEASER} <a href="/a">Read more</a></div>', TEASER),
        (f'<p class="byline">{"By A. Author. " * 6}</p><p>{TEASER}</p>', TEASER),
        ("<p>Filed under fruit</p>", ""),
    ],
)
def test_summary_is_the_teaser_alone(rest, expected):
    html = f'<article><h2><a href="/a">{TITLE}</a></h2>{rest}</article>'
    assert entries(html, "h2")[0].summary == expected


@pytest.mark.parametrize("selector", [".older", ".older a", "link[rel=next]"])
def test_next_page_is_absolute(selector):
    html = '<link rel="next" href="page/2"><p class="older"><a href="page/2">Older</a></p>'
    page = read_listing(document(html, "/blog/"), {"next_page": selector})
    assert page.next_page == f"{SITE}/blog/page/2"


def test_selector_copied_from_a_browser_matches():
    html = '<table><tr><td><a href="/a"><table><tr><td>A</table></a></table>'
    assert [e.title for e in entries(html, "table > tbody > tr > td > a")] == ["A"]


def test_declared_charset_is_used():
    body = '<meta charset="windows-1251"><a href="/a">Груши</a>'.encode("cp1251")
    page = read_listing(Document(SITE, "text/html", body), {"links": "a"})
    assert page.entries[0].title == "Груши"


def test_unusable_selector_is_named():
    with pytest.raises(UnreadableError, match=r"links selector.*XPath"):
        entries("", "//h2/a")


def test_deep_page_is_read_and_a_deeper_one_refused():
    assert paths("<div>" * 2_000 + '<a href="/a">A</a>') == ["/a"]
    with pytest.raises(UnreadableError, match="nested"):
        entries("<div>" * 20_000)
