import pytest

from collection.extraction.listings.link_blogs import LINKED_ARTICLES, OWN_POSTS
from collection.extraction.listings.survey import survey_page

from .pages import SITE, TITLES, document, fill, repeat

AWAY = '<a href="https://press{n}.example/{slug}">{title}</a>'
OWN = "/linked/2024/{slug}"
COMMENT = '<p>As <a href="https://friend.example/{n}">a friend of mine</a> says: {teaser}</p>'
THEMES = [
    f'<dt>{AWAY} <a class="permalink" href="{OWN}">★</a></dt><dd>{COMMENT}</dd>',
    f'<div><h2>{AWAY} <a href="{SITE}{OWN}">∞</a></h2>{COMMENT}</div>',
    f'<article><h2>{AWAY}</h2>{COMMENT}<footer><a href="{OWN}">{{date}}</a></footer></article>',
    f'<div class="post"><h3>{AWAY}</h3>{COMMENT}<p><a href="{OWN}">Permalink</a></p></div>',
]


def listed(suggestion):
    return [(entry.url, entry.title) for entry in suggestion.entries]


@pytest.mark.parametrize("theme", THEMES)
def test_both_the_blogs_own_posts_and_the_linked_articles_are_offered(theme):
    own, linked = survey_page(document(f"<main>{repeat(theme, range(6))}</main>")).links[:2]
    assert (own.note, linked.note) == (OWN_POSTS, LINKED_ARTICLES)
    assert listed(own) == [(SITE + fill(OWN, n), TITLES[n]) for n in range(6)]
    assert listed(linked) == [
        (fill("https://press{n}.example/{slug}", n), TITLES[n]) for n in range(6)
    ]


def test_a_source_that_collected_the_linked_articles_is_offered_those_first():
    known = [fill("https://press{n}.example/{slug}", 5)]
    assert (
        survey_page(document(repeat(THEMES[0], range(6))), known).links[0].note == LINKED_ARTICLES
    )


def test_an_aggregators_comment_pages_are_not_its_posts():
    row = f'<li>{AWAY} <a class="talk" href="/item?id={{n}}">3 comments</a></li>'
    best = survey_page(document(f"<ol>{repeat(row, range(6))}</ol>")).links[0]
    assert (best.note, best.entries[0].url) == ("", fill("https://press{n}.example/{slug}", 0))
