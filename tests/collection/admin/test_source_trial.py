import pytest
from django.db import connections

from collection.admin import source_trial
from collection.models import ListedEntry
from processing.models import Article, FailedTask
from tests.collection.admin.forms import SOURCES, soup, submit, text
from tests.collection.sources.preview.blogs import publish_app, publish_blog
from tests.factories import SourceFactory, TopicFactory
from tests.running import run
from tests.samples import Arxiv, feed, item, page, publish
from tests.server import Reply

pytestmark = pytest.mark.django_db


def verdicts(response):
    rows = soup(response).select("[aria-label=Entries] li")
    return {row.a.text: row.select_one(".badge:not(.stored)").text for row in rows}


def test_unsaved_selectors_are_counted_and_three_articles_shown(editor, site):
    source = SourceFactory(source_type="blog", url=publish_blog(site), selectors={"links": "p"})
    shown = submit(editor, source, "test", links="h2 a", content="article", author=".byline")
    assert "links h2 a 5 matches" in text(shown)
    assert "content article 1 match 1 match 1 match author .byline 0 matches" in text(shown)
    assert len(soup(shown).select(".sample .text")) == len(site.hits("/posts")) == 3
    assert source.selectors == {"links": "p"}
    assert not any(model.objects.exists() for model in (Article, ListedEntry, FailedTask))


@pytest.mark.parametrize("source_type", ["rss", "blog"])
def test_the_entries_kept_are_those_that_a_run_stores(editor, site, source_type):
    url = publish_blog(site) if source_type == "blog" else publish(site, "the-ox", "sponsored")
    topic = TopicFactory(keywords=["th*", "-sponsored"])
    source = SourceFactory(source_type=source_type, url=url, topic=topic, selectors={"links": "h2"})
    shown = submit(editor, source, "test")
    run()
    kept = {title for title, verdict in verdicts(shown).items() if verdict == "Kept"}
    assert kept == set(Article.objects.values_list("title", flat=True)) != set(verdicts(shown))
    assert {"the", "sponsored"} <= {mark.text.lower() for mark in soup(shown).select("mark")}
    assert verdicts(submit(editor, source, "test")) == verdicts(shown)  # though nothing is new


def test_a_new_blog_without_name_or_selector_gets_suggestions(editor, site):
    shown = editor.post(f"{SOURCES}test/", {"source_type": "blog", "url": publish_blog(site)})
    assert "finds 5 links" in text(shown)
    assert soup(shown).select("button[data-field=links]")


def test_an_arxiv_query_shows_abstracts(editor, site):
    api = Arxiv(site)
    api.add(4)
    values = {"source_type": "arxiv", "url": api.url, "arxiv_query": "cat:cs.AI"}
    shown = text(editor.post(f"{SOURCES}test/", values))
    assert "4 entries" in shown
    assert shown.count("words from the abstract") == 3


def test_a_bad_value_is_named_and_nothing_requested(editor, site):
    shown = submit(editor, SourceFactory(url=publish(site, "a")), "test", content="<div>")
    assert "Content: This looks like HTML" in text(shown)
    assert not site.requests


def test_scraped_markup_stays_text_and_a_lost_page_is_explained(editor, site):
    site["/a"] = page("A", ["Write <img src=x> to show a picture, and then go on. " * 10])
    site["/feed"] = feed(item(site.url("/a"), "A"), item(site.url("/lost"), "B"))
    shown = submit(editor, SourceFactory(url=site.url("/feed")), "test", keyword_choice="none")
    assert "<img src=x>" in text(shown)
    assert "404 Not Found" in text(shown)
    assert not soup(shown).select("img")


@pytest.mark.parametrize(("status", "texts"), [(404, ["Only a teaser."]), (500, [])])
def test_the_feeds_text_stands_in_as_it_does_in_a_run(editor, site, status, texts):
    site["/lost"] = Reply("", status)
    site["/feed"] = feed(item(site.url("/lost"), "B", "Only a teaser."))
    shown = submit(editor, SourceFactory(url=site.url("/feed")), "test")
    run()
    assert [sample.text for sample in soup(shown).select(".sample .text")] == texts
    assert [article.content for article in Article.objects.all()] == texts
    assert str(status) in text(shown)


def test_saved_secrets_go_only_to_the_origin_that_they_were_entered_for(editor, site, new_site):
    source, other = SourceFactory(url=publish(site, "a")), new_site()
    submit(editor, source, new_headers="Key: sesame")
    submit(editor, source, "test")
    shown = submit(editor, source, "test", url=publish(other, "a"))
    submit(editor, source, "test", url=other.url("/feed"), new_headers="Other: 1")
    assert site.hits("/feed")[0].headers["Key"] == "sesame"
    assert not any("Key" in request.headers for request in other.requests)
    assert other.hits("/feed")[1].headers["Other"] == "1"
    assert "are not sent to this address" in text(shown)


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_while_the_site_answers(editor, site):
    connection, was_open = connections["default"], []
    site["/feed"] = lambda request: was_open.append(connection.in_atomic_block) or feed()
    editor.post(f"{SOURCES}add/", {"address": site.url("/feed")})
    submit(editor, SourceFactory(url=site.url("/feed")), "test")
    assert was_open == [False, False]


@pytest.mark.parametrize("source_type", ["rss", "blog"])
def test_what_is_dropped_is_not_shown_as_it_would_be_stored(editor, site, source_type):
    url = publish_blog(site) if source_type == "blog" else publish(site, "a", "b")
    source = SourceFactory(source_type=source_type, url=url, selectors={"links": "h2"})
    shown = submit(editor, source, "test", keyword_choice="own", keywords="sponsored")
    kept = [title for title, verdict in verdicts(shown).items() if verdict == "Kept"]
    assert [heading.text for heading in soup(shown).select(".sample h4")] == kept


def test_a_sitemap_is_tested_with_its_prefix(editor, site):
    publish_app(site, with_sitemap=True)
    values = {"source_type": "blog", "url": site.url("/sitemap.xml"), "path_prefix": "/blog/"}
    shown = editor.post(f"{SOURCES}test/", values)
    assert "5 entries" in text(shown)
    assert len(soup(shown).select(".sample .text")) == 3


def test_a_page_that_needs_javascript_offers_to_test_with_a_browser(editor, site, monkeypatch):
    monkeypatch.setattr(source_trial, "browser_problem", lambda: "")
    values = {"source_type": "blog", "url": publish_app(site), "links": "h2 a"}
    assert "Test with a browser" in text(editor.post(f"{SOURCES}test/", values))
