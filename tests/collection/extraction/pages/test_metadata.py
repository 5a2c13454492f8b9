import json
from datetime import UTC, datetime

import pytest

from tests.collection.extraction.pages.samples import ASIDE, STORY, article, read


def linked_data(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


def stamps(published, modified=""):
    return linked_data({"@type": "Article", "datePublished": published, "dateModified": modified})


def card(day):
    title = '<h3><a href="/other">Another story</a></h3>'
    return f'<div>{title}<time datetime="{day}">Spring</time></div>'


FAR = STORY * 3  # keeps what follows out of the byline's reach


@pytest.mark.parametrize(
    ("head", "top"),
    [
        ("<title>Mill turns again | Coast News</title>", ""),
        ("<title>Example - Mill turns again</title>", "<h1>Example</h1>"),
        ("<title>Coast News</title>", "<h1>Mill turns again</h1>"),
        (
            "<title>Coast News</title>",
            '<h1><a href="/">Coast News</a></h1><h1>Mill turns again</h1>',
        ),
        ("<title>Mill turns again - Coast</title>", "<h1>Coast</h1><h2>Mill turns again</h2>"),
        ('<meta property=og:title content="Mill turns again">', "<h1>Local Mill turns again</h1>"),
    ],
)
def test_the_title_is_the_articles_and_not_the_sites(head, top):
    assert read(top + STORY, head=head).title == "Mill turns again"


@pytest.mark.parametrize(
    "page",
    [
        {"head": '<meta property="article:published_time" content="2024-05-02T02:00+02:00">'},
        {"head": linked_data({"@type": "BlogPosting", "datePublished": "2024-05-02"})},
        {"body": article(byline='<div><time datetime="2024-05-02">Thursday</time></div>')},
        {"body": article(byline="<p>2 May 2024, updated 9 June 2024</p>")},
        {"body": article(byline="<p>02.05.2024</p>")},
        {"body": article(byline=f"<p>HULL, 2 May 2024 – {ASIDE} {ASIDE}</p>")},
        {"body": article(after='<div class="post-date">May 2, 2024</div>')},
        {"reached": "https://example.org/2024/05/02/mill"},
        {"reached": "https://example.org/2024/may/02/mill"},
        {"head": '<link rel="canonical" href="https://example.org/2024/05/02/mill">'},
        {"head": '<meta property="og:url" content="https://example.org/20240502/mill">'},
        {"head": '<meta name="desk-pubdate" content="2024-05-02">'},
        {"head": "<title>02.05.2024 | The mill</title>"},
        {"head": '<script>state = {"datePublished": "2024-05-02"}</script>'},
        {"head": '<html lang="en-GB">', "body": article(byline="<p>02/05/2024</p>")},
        {"body": article(byline="<p>A. Author | 02.05.24</p>")},
        {"body": article(byline="<p>Updated 2 May 2024</p>")},
        {"body": article(byline="<p>Updated June 9, 2024, first published May 2, 2024</p>")},
        {"body": article(FAR, after="<p>Published on 2 May 2024</p>")},
        {"body": article(FAR, after=f'<time datetime="2024-05-02">May</time>{card("2024-06-09")}')},
        {
            "body": article(
                byline='<p>Updated <time datetime="2024-06-09">Sunday</time></p><p>2 May 2024</p>'
            )
        },
    ],
)
def test_the_date_is_found(page):
    assert read(**{"body": article(), **page}).published_at == datetime(2024, 5, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        (stamps("2025-01-20"), "May 2, 2024"),  # the day that the site was moved
        (stamps("2019-01-20", "2024-05-02"), "May 2, 2024"),  # republished
        (stamps("2024-05-02", "2024-06-09"), "Updated June 9, 2024"),
        (stamps("2024-05-02", "2024-06-09"), "<b>June 9, 2024</b><b>May 2, 2024</b>"),
        (stamps("2024-05-02"), "May 1, 2024"),  # in the publisher's zone
        (stamps("2024-05-02"), "June 9, 2024"),
        (stamps("2024-05-02"), "Volunteers, Hull, 3 March 2021"),
    ],
)
def test_a_declared_date_yields_only_to_the_articles_own_byline(head, byline):
    page = read(article(byline=f"<p>{byline}</p>"), head=head)
    assert page.published_at == datetime(2024, 5, 2, tzinfo=UTC)


def test_a_date_class_on_the_root_element_is_harmless():
    assert read(article(), head='<html class="inputtypes-date">').published_at is None


@pytest.mark.parametrize(
    "body",
    [
        article(byline="<p>Photo: Sample Desk, 2 May 2024</p>"),
        article(FAR, after=card("2024-05-02") + card("2024-05-03")),
        article(FAR, after='<div class="comments"><p>Posted 2 May 2024</p></div>'),
        article(byline="<p>05/02/2024</p>"),
        article(byline='<p><a href="/x">02.05.2024 - Weir Repairs Begin At Last On The Coast</a>'),
        article(byline='<p><time datetime="2024-05-02">\n              Updated today</time></p>'),
        article(byline="<p>The mill last ran on 2 May 1964.</p>"),
        article(after='<div class="comments"><time datetime="2024-05-02">May</time></div>'),
        article(after='<aside><time datetime="2024-05-02">May</time></aside>'),
        article(FAR, after="<p>2 May 2024</p><p>3 May 2024</p>"),
    ],
)
def test_a_doubtful_date_is_absent(body):
    assert read(body).published_at is None


@pytest.mark.parametrize(
    "page",
    [
        {"head": '<meta name="author" content="A. Author, B. Author">'},
        {"body": article(byline="<p>By A. Author and B. Author on May 2, 2024</p>")},
        {"body": article(after='<p class="byline">Von A. Author und B. Author</p>')},
        {
            "head": linked_data(
                {"@type": "Article", "author": [{"@id": "#a"}, {"name": "B. Author"}]},
                {"@type": "Person", "@id": "#a", "name": "A. Author"},
            )
        },
    ],
)
def test_the_authors_are_found(page):
    assert read(**{"body": article(), **page}).authors == ("A. Author", "B. Author")


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="author" content="admin">',
        '<meta property="article:author" content="https://example.org/desk">',
        '<script type="application/ld+json">{broken</script>',
        linked_data({"@type": ["Article"], "author": [7, None, {"name": []}], "datePublished": {}}),
    ],
)
def test_useless_declarations_give_nothing(head):
    page = read(article(), head=head)
    assert (page.authors, page.published_at) == ((), None)
