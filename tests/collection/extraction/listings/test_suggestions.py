import re
from dataclasses import replace
from urllib.parse import urljoin

import pytest

from collection.extraction.listings.reader import read_listing
from collection.extraction.listings.survey import survey_page

from .pages import SITE, document, fill, repeat
from .themes import THEMES

each_theme = pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)


def posts(theme, numbers):
    return [
        (urljoin(SITE + theme.path, fill(theme.address, number)), fill("{title}", number))
        for number in numbers
    ]


@each_theme
def test_first_suggestion_finds_the_posts_and_their_titles(theme):
    numbers = range(theme.posts)
    best = survey_page(theme.page(numbers)).links[0]
    assert [(entry.url, entry.title) for entry in best.entries] == posts(theme, numbers)


@each_theme
def test_first_suggestion_is_short_and_survives_new_posts(theme):
    selector = survey_page(theme.page(range(theme.posts))).links[0].selector
    later = range(10, 17)
    entries = read_listing(theme.page(later), {"links": selector}).entries
    assert [(entry.url, entry.title) for entry in entries] == posts(theme, later)
    assert len(selector) <= 70
    assert not re.search(r"nth-|\d{3}|css-|sc-|euGmry|3xK9a|f1Hy|Qnseki", selector)


@each_theme
def test_suggestions_differ_and_show_what_a_run_would_list(theme):
    page = theme.page(range(theme.posts))
    suggestions = survey_page(page).links
    assert len({suggestion.entries for suggestion in suggestions}) == len(suggestions) <= 4
    for suggestion in suggestions:
        assert suggestion.entries == read_listing(page, {"links": suggestion.selector}).entries


NEWS = '<div class="news"><h2><a href="/news/{slug}">{title}</a></h2>{date}<p>{teaser}</p></div>'
BUTTON = '<a href="/book-a-visit-today">Book a visit to the orchard</a>'
ESSAY = '<li><a href="/essays/{slug}">{title}</a></li>'
TWO_LISTS = document(f'{repeat(NEWS, range(6))}<ul class="essays">{repeat(ESSAY, range(4))}</ul>')


def first_urls(survey):
    return [entry.url for entry in survey.links[0].entries]


def test_another_plausible_list_is_a_runner_up():
    assert [len(found.entries) for found in survey_page(TWO_LISTS).links] == [6, 4]


def test_stored_posts_decide_between_lists():
    essays = [SITE + fill("/essays/{slug}", number) for number in range(4)]
    known = [url.replace("https://", "http://www.") + "/" for url in essays[2:]]
    assert first_urls(survey_page(TWO_LISTS, known)) == essays


def test_stored_posts_in_a_sidebar_do_not_beat_the_new_posts():
    old = repeat('<li><a href="/news/{slug}">{title}</a></li>', range(20, 25))
    page = document(f"{repeat(NEWS, range(6))}<aside><ul>{old}</ul></aside>")
    known = [SITE + fill("/news/{slug}", number) for number in range(20, 25)]
    expected = [SITE + fill("/news/{slug}", number) for number in range(6)]
    assert first_urls(survey_page(page, known)) == expected


def test_selector_names_the_title_rather_than_everything_in_the_list():
    cards = repeat('<div><h2><a href="/{slug}">{title}</a></h2><p>{teaser}</p></div>', range(3))
    selector = survey_page(document(f'<div class="posts">{cards}</div>')).links[0].selector
    later = document(f'<div class="posts">{cards}<p><a href="/aside">An aside</a></p></div>')
    assert len(read_listing(later, {"links": selector}).entries) == 3


@pytest.mark.parametrize(
    "html", ["", "\0\0", "plain words", BUTTON, '<nav><a href="/about">About</a>']
)
def test_page_without_posts_gets_no_suggestion(html):
    assert survey_page(document(html)).links == ()


def test_selector_finds_a_later_post_that_has_no_picture():
    theme = THEMES["wordpress blocks"]
    selector = survey_page(theme.page(range(5))).links[0].selector
    later = replace(theme, card=re.sub("<figure>.*</figure>", "", theme.card)).page(range(5))
    assert len(read_listing(later, {"links": selector}).entries) == 5


def test_post_of_another_format_amid_the_list_is_found():
    odd = '<section class="quote"><h2><a class="mark" href="/news/a-quote">►</a></h2></section>'
    page = document(repeat(NEWS, range(2)) + odd + repeat(NEWS, range(2, 4)))
    assert first_urls(survey_page(page))[2] == f"{SITE}/news/a-quote"


def test_plain_list_below_the_featured_posts_is_found():
    rest = repeat('<li><a href="/news/{slug}">{title}</a> {date}</li>', range(4, 8))
    page = document(f"<main>{repeat(NEWS, range(4))}<ul>{rest}</ul></main>")
    assert len(first_urls(survey_page(page))) == 8


def test_rich_featured_post_does_not_hide_the_plain_list_below():
    rest = repeat('<li><a href="/news/{slug}">{title}</a></li>', range(1, 4))
    page = document(f"{fill(NEWS, 0)}<ul>{rest}</ul>")
    assert len(first_urls(survey_page(page))) == 4


def test_cards_that_each_have_their_own_class_are_one_list():
    cards = repeat('<div class="{topic}"><a href="/{slug}">{title}</a></div>', range(3))
    assert len(first_urls(survey_page(document(cards)))) == 3


@pytest.mark.parametrize("route", ["#/blog/", "#!/", "/#/post/"])
def test_the_routes_of_a_single_page_app_are_posts(route):
    card = f'<article class="card"><h2><a href="{route}{{slug}}">{{title}}</a></h2></article>'
    survey = survey_page(document(f'<a href="#top">Top</a>{repeat(card, range(5))}'))
    assert first_urls(survey) == [urljoin(f"{SITE}/", route + fill("{slug}", n)) for n in range(5)]


def test_a_listed_title_keeps_its_exponent():
    card = '<h2><a href="/{slug}">Growing 10<sup>5</sup> pear trees</a></h2>'
    entries = survey_page(document(repeat(card, range(5)))).links[0].entries
    assert entries[0].title == "Growing 10^5 pear trees"
