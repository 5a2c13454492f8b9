import pytest

from tests.collection.extraction.pages.samples import article, read

SITE = "https://example.org"


def next_page(here, links, first=None):
    page = read(article(after=links), reached=SITE + here, url=SITE + (first or here))
    return page.next_page.removeprefix(SITE)


@pytest.mark.parametrize(
    ("here", "there", "label"),
    [
        ("/mill/", "/mill/2/", "2"),
        ("/mill", "/mill?page=2", "Next"),
        ("/mill?utm_source=rss", "/mill/page/2", "»"),
        ("/story.php?id=7", "/story.php?id=7&page=2", "2"),
        ("/mill.html", "/mill-2.html", "Next page"),
        ("/mill-101.html", "/mill-101_2.html", "2"),
        ("/mill-7", "/mill-7/2", "2"),
        ("/mill/seite-2", "/mill/seite-3", "Weiter"),
    ],
)
def test_the_next_page_of_the_same_article_is_found(here, there, label):
    assert next_page(here, f'<nav><a href="{there}">{label}</a></nav>') == there


def test_a_later_page_leads_onward_and_the_last_nowhere():
    pager = '<a href="/mill/">1</a><a href="/mill/2/">2</a><a href="/mill/3/">3</a>'
    assert next_page("/mill/2/", pager) == "/mill/3/"
    assert next_page("/mill/2/", '<link rel="next" href="/mill/3/">', "/mill/") == "/mill/3/"
    assert next_page("/mill/3/", pager, "/mill/") == ""


@pytest.mark.parametrize(
    ("here", "links"),
    [
        ("/mill/", '<link rel="next" href="/oats/">'),
        ("/posts/1", '<a href="/posts">All</a><a rel="next" href="/posts/2">Next</a>'),
        ("/posts/2", '<a href="/posts">All</a><a rel="next" href="/posts/3">3</a>'),
        ("/?p=2", '<a rel="next" href="/?p=3">Next</a>'),
        ("/notes", '<a rel="next" href="/notes-2">More notes</a>'),
        ("/mill/", '<a href="/mill/comment-page-2/">2</a>'),
        ("/mill/", '<a href="/mill/?page=2#comments">2</a>'),
        ("/mill/", '<div id="comments"><p><a href="?page=2">2</a></p></div>'),
        ("/mill/", '<a href="https://other.example/mill/2/">2</a>'),
    ],
)
def test_the_next_post_and_the_next_comments_are_not(here, links):
    assert next_page(here, links) == ""
