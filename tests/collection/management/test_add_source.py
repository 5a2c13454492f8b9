import pytest
from django.core.management import CommandError, call_command

from collection.models import ARXIV_API, ScraperSetting
from collection.web.client import WebClient
from processing.models import Topic
from tests.collection.sources.preview.blogs import (
    POSTS,
    feed_link,
    publish_app,
    publish_article,
    publish_blog,
)
from tests.factories import SourceFactory, TopicFactory
from tests.running import run
from tests.samples import publish

pytestmark = pytest.mark.django_db


def test_a_blog_added_from_its_address_can_be_collected(site, capsys):
    topic = TopicFactory(name="Farming")
    call_command("add_source", publish_blog(site), topic="FARMING")
    assert "Added “Field Notes” (blog)" in capsys.readouterr().out
    assert ScraperSetting.objects.get().topic == topic
    assert run() == {"new": len(POSTS)}


def test_an_arxiv_category_needs_no_request(monkeypatch):
    monkeypatch.delattr(WebClient, "get")
    call_command("add_source", "arxiv:cs.AI", name="Papers", topic="AI")
    source = ScraperSetting.objects.get(source="Papers", topic__name="AI")
    assert (source.url, source.arxiv_query) == (ARXIV_API, "cat:cs.AI")
    assert source.interval_minutes == 1440


def test_adding_again_by_any_way_in_changes_nothing(site, capsys):
    feed, home = publish(site, "a"), publish_blog(site, feed_link("/feed"))
    for address in (feed, feed + "/", home):
        call_command("add_source", address, topic="" if address == feed else "Unwanted")
    assert capsys.readouterr().out.count("already the source “Field Notes”") == 2
    assert (ScraperSetting.objects.count(), Topic.objects.count()) == (1, 0)


def test_a_name_that_is_taken_gets_a_suffix(site):
    SourceFactory(source="FIELD NOTES")
    call_command("add_source", publish(site, "a"))
    assert ScraperSetting.objects.filter(source="Field Notes (2)").exists()


def test_a_login_in_the_address_becomes_a_secret_header(site, capsys):
    call_command("add_source", publish(site, "a").replace("//", "//desk:sesame@"))
    source = ScraperSetting.objects.get()
    assert (source.url, list(source.secrets.headers)) == (site.url("/feed"), ["Authorization"])
    assert "sesame" not in capsys.readouterr().out


def test_a_wrong_call_and_a_failure_have_their_own_statuses(site):
    for address, status in [("no address", 2), (site.url("/missing"), 1)]:
        with pytest.raises(CommandError) as caught:
            call_command("add_source", address, topic="Unwanted")
        assert caught.value.returncode == status
    assert (ScraperSetting.objects.count(), Topic.objects.count()) == (0, 0)


def test_an_article_is_not_added_as_a_blog(site):
    with pytest.raises(CommandError, match="single article") as caught:
        call_command("add_source", publish_article(site))
    assert f"add_source {site.url('/')}" in str(caught.value)
    assert not ScraperSetting.objects.exists()
    call_command("add_source", publish_article(site), type="blog")
    assert ScraperSetting.objects.get().source_type == "blog"


def test_an_article_leads_to_its_sites_feed(site, capsys):
    feed = publish(site, "a")
    call_command("add_source", publish_article(site, feed_link("/feed")))
    assert "the feed of its site" in capsys.readouterr().out
    assert ScraperSetting.objects.get().url == feed


def test_a_sitemap_is_added_with_the_prefix_that_is_given(site):
    publish_app(site, with_sitemap=True)
    call_command("add_source", site.url("/sitemap.xml"), path_prefix="/blog/")
    assert run() == {"new": len(POSTS)}


def test_a_page_that_needs_javascript_names_the_option(site):
    with pytest.raises(CommandError, match="Add --browser"):
        call_command("add_source", publish_app(site))
