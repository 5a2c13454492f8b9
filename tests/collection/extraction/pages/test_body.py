import json

import pytest

from tests.collection.extraction.pages.samples import (
    ASIDE,
    HEADLINE,
    PARAGRAPHS,
    STORY,
    TEXT,
    article,
    read,
)

LINKS = "".join(f'<li><a href="/{n}">Another story, number {n}</a></li>' for n in range(3))
CARD = f'<div><h3><a href="/x">Another story</a></h3><p>{ASIDE[:50]}</p></div>'
LONG_ASIDE = f"<p>{ASIDE}</p>" * 12
CLOSING = "The mill opens to visitors on Sundays, whenever the tide allows it."


@pytest.mark.parametrize(
    "around",
    [
        f"<nav><ul>{LINKS}</ul></nav>",
        f"<div><ul>{LINKS}</ul></div>",
        f'<div id="comments">{LONG_ASIDE}</div>',
        f'<div class="cookieBanner">{LONG_ASIDE}</div>',
        f"<footer>{LONG_ASIDE}</footer>",
    ],
)
def test_what_surrounds_the_article_is_left_out(around):
    assert read(article(before=around, after=around)).text == TEXT


@pytest.mark.parametrize(
    "boilerplate",
    [
        f'<div class="share-tools"><p>{ASIDE}</p></div>',
        f'<p style="display: none">{ASIDE}</p>',
        f"<figure><img src=a><figcaption>{ASIDE}</figcaption></figure>",
        f"<div><img src=a><span>{ASIDE[:60]}</span></div>",
        f"<div><p>{ASIDE[:60]}</p><form><input type=email></form></div>",
        f"<h3>Elsewhere</h3><ul>{LINKS}</ul>",
        CARD * 3,
        "<p>Advertisement</p>",
        "<p>Read more: the weir that would not hold.</p>",
        "<p>Sign up for our weekly newsletter.</p>",
        f"<p>{PARAGRAPHS[0]}</p>",
    ],
)
def test_boilerplate_inside_the_article_is_left_out(boilerplate):
    assert read(article(f"{boilerplate}<p>{CLOSING}</p>")).text == f"{TEXT}\n\n{CLOSING}"


@pytest.mark.parametrize(
    "tail",
    ["<p>Filed in Mills</p>", f"<h3>Related posts</h3><p>{ASIDE}</p>", "<h3>Have your say</h3>"],
)
def test_what_trails_the_article_is_left_out(tail):
    assert read(article(tail)).text == TEXT


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2 id=related>Gears</h2><p>They are applewood.</p>", "Gears\n\nThey are applewood."),
        ("<ul><li>Oak</li><li>Elm</li></ul>", "- Oak\n- Elm"),
        ("<p>Mind the <button>leat</button> here.</p>", "Mind the leat here."),
        ("<p><b>It was dry.</b> <button>Copy link</button></p>", "It was dry."),
        ('<div class="elementor-widget-text-editor"><p>It was dry.</p></div>', "It was dry."),
        ("<pre>share: 1\n  of 2</pre>", "share: 1\n  of 2"),
        ("<table><tr><td>Ebb<td>4 h</table>", "Ebb | 4 h"),
        ('<p><span class="date">Monday</span> was dry.</p>', "Monday was dry."),
        ('<p>See it<span class="sr-only"> (new tab)</span>.</p>', "See it."),
        (
            '<p>The volunteers relied on these guides:</p><ul><li><a href="/a">Sluices</a></ul>',
            "The volunteers relied on these guides:\n\n- Sluices",
        ),
    ],
)
def test_the_articles_own_parts_are_kept(html, text):
    assert read(article(html)).text == f"{TEXT}\n\n{text}"


@pytest.mark.parametrize(
    "opening", ["<form>", "<nav>", '<div class="sidebar-left">', '<div class="tag-cookies">']
)
def test_a_misleading_wrapper_does_not_hide_the_article(opening):
    assert read(opening + article()).text == TEXT


def test_the_standfirst_is_kept():
    lead = f"{ASIDE} {CLOSING}"
    body = f"<header>{HEADLINE}<p>{lead}</p></header><ul>{LINKS * 3}</ul><div>{STORY}</div>"
    assert read(body).text == f"{lead}\n\n{TEXT}"


@pytest.mark.parametrize("post", ["Gone sailing.", CLOSING])
@pytest.mark.parametrize("name", ["cookie-notice", "comments", "sidebar", "footer"])
def test_a_short_post_beats_longer_boilerplate(post, name):
    body = f'<article>{HEADLINE}<p>{post}</p></article><div class="{name}">{LONG_ASIDE}</div>'
    assert read(body).text == post


def test_an_article_told_in_captioned_pictures_is_kept():
    steps = "".join(f"<div><img src=a><p>Step {n}: {ASIDE}</p></div>" for n in range(6))
    assert read(f"<article>{HEADLINE}{steps}<p>{CLOSING}</p></article>").text.count(ASIDE) == 6


def test_a_page_that_is_a_list_of_links_is_kept():
    assert read(f"<article>{HEADLINE}<ul>{LINKS}</ul></article>").text.count("Another story") == 3


def test_an_article_drawn_by_script_is_found_in_its_copies():
    paragraphs = [f"{n}: {paragraph}" for n in range(2) for paragraph in PARAGRAPHS]
    story = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    data = json.dumps({"@type": "NewsArticle", "articleBody": "\n\n".join(paragraphs)})
    for copy in (
        f"<noscript>{story}</noscript>",
        f"<script type=application/ld+json>{data}</script>",
    ):
        assert read(f"<div id=app></div>{copy}").text == "\n\n".join(paragraphs)


def test_a_body_in_two_parts_keeps_its_ending():
    opening = "".join(f"<p>{n}: {ASIDE}</p>" for n in range(10))
    parts = f'<div class="text">{opening}</div><div class="text"><p>{ASIDE} {CLOSING}</p></div>'
    assert read(f"<article>{HEADLINE}{parts}</article>").text.endswith(CLOSING)


def test_a_box_of_related_posts_in_mid_article_does_not_end_it():
    paragraphs = [f"<p>{n}: {ASIDE} {CLOSING}</p>" for n in range(10)]
    paragraphs.insert(8, f"<h3>Related posts</h3><ul>{LINKS}</ul>")
    assert read(article("".join(paragraphs))).text.count(CLOSING) == 10


def test_an_article_in_panels_is_read_whole_whatever_they_are_named():
    texts = [f"Picture {number}. {ASIDE}" for number in range(10)]
    panels = "".join(f'<div class="gallery-item"><p>{text}</p></div>' for text in texts)
    assert read(f"<article><h1>Ten pictures</h1>{panels}</article>").text == "\n\n".join(texts)
