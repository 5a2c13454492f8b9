import re

import pytest

from collection.sources import naming
from collection.sources.preview.detection import detect
from collection.sources.preview.previewer import OutOfTimeError, open_previewer
from collection.web.errors import FetchError
from tests.collection.sources.preview.blogs import POSTS, feed_link, publish_blog
from tests.samples import Arxiv, feed, item, publish
from tests.server import Reply

pytestmark = pytest.mark.django_db


def look_at(address, wanted_type="", seconds=None):
    with open_previewer(seconds) as previewer:
        return detect(previewer, address, wanted_type)


def test_a_feed_is_named_from_its_title_and_downloaded_once(site):
    detection = look_at(publish(site, "a", "b").removeprefix("http://"))
    assert (detection.source.source, detection.source.source_type) == ("Field Notes", "rss")
    assert [job.title for job in detection.listing.jobs] == ["Post a", "Post b"]
    assert [request.path for request in site.requests] == ["/feed"]


def test_a_page_without_a_feed_gets_selectors_that_find_its_posts(site):
    detection = look_at(publish_blog(site))
    assert (detection.source.source, detection.source.source_type) == ("Field Notes", "blog")
    assert detection.source.selectors.keys() == {"links", "next_page"}
    assert [job.url for job in detection.listing.jobs] == [site.url(f"/posts/{n}") for n in POSTS]
    assert not site.hits("/posts")


def test_the_first_feed_that_has_entries_is_preferred_to_the_page(site):
    site["/empty"] = feed()
    url = publish_blog(site, feed_link("/gone") + feed_link("/empty") + feed_link("/good"))
    detection = look_at(publish(site, "a", at="/good") and url)
    assert (detection.source.url, detection.page_url) == (site.url("/good"), url)
    assert look_at(url, "blog").source.source_type == "blog"


@pytest.mark.parametrize("answer", [feed(), Reply("Gone", 404), "<html><body>Hello</body></html>"])
def test_a_feed_that_gives_nothing_is_passed_over(site, answer):
    site["/feed"] = answer
    detection = look_at(publish_blog(site, feed_link("/feed")))
    assert detection.source.source_type == "blog"
    assert "/feed" in detection.notes[0]


def test_a_page_that_needs_javascript_is_named_unless_a_feed_is_in_a_usual_place(site):
    site["/"] = '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    with pytest.raises(FetchError, match="needs JavaScript"):
        look_at(site.url("/"))
    url = publish(site, "a", at="/rss.xml")
    assert look_at(site.url("/")).source.url == url


def test_a_broken_feed_is_not_taken_for_a_page(site):
    site["/feed"] = '<rss version="2.0"><channel><title>Field <a href="/">Notes'
    with pytest.raises(FetchError, match="cut off"):
        look_at(site.url("/feed"))


def test_a_listing_that_robots_txt_bars_is_refused_as_a_run_would(site):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /", content_type="text/plain")
    with pytest.raises(FetchError, match=r"robots\.txt"):
        look_at(publish_blog(site))


def test_a_private_address_is_refused(site, settings):
    settings.GLEANERY_ALLOWED_NETWORKS = ()
    with pytest.raises(FetchError, match="GLEANERY_ALLOWED_NETWORKS"):
        look_at(publish(site, "a"))
    assert not site.requests


def test_an_address_that_answers_as_arxiv_does_is_recognised(site):
    api = Arxiv(site)
    site["/mirror"] = api.reply([api.add()], total=1)
    source = look_at(site.url("/mirror?search_query=cat:cs.AI&max_results=5")).source
    assert (source.source_type, source.interval_minutes) == ("arxiv", 1440)
    assert (source.url, source.arxiv_query) == (site.url("/mirror"), "cat:cs.AI")


def test_http_is_tried_only_when_https_was_a_guess(site, monkeypatch):
    monkeypatch.setattr(naming, "_LOCAL_HOST", re.compile("nothing"))
    bare = publish(site, "a").removeprefix("http://")
    assert look_at(bare).source.url == f"http://{bare}"
    for typed in (f"https://{bare}", f"desk:sesame@{bare}"):
        with pytest.raises(FetchError):
            look_at(typed)
    assert len(site.requests) == 1


def test_a_login_does_not_follow_a_page_to_its_feed_on_another_host(site, new_site):
    other = new_site()
    url = publish_blog(site, feed_link(publish(other, "a")))
    source = look_at(url.replace("//", "//desk:sesame@")).source
    assert site.requests[0].headers["Authorization"]
    assert "Authorization" not in other.requests[0].headers
    assert (source.url, source.secret_headers) == (other.url("/feed"), {})


def test_a_permanent_redirect_gives_the_new_address(site):
    site["/old"] = Reply(status=301, headers={"Location": "/new"})
    site["/new"] = feed(item(site.url("/a"), "A"))
    assert look_at(site.url("/old")).source.url == site.url("/new")


def test_a_silent_server_is_given_up_on_at_the_deadline(site):
    site["/feed"] = lambda request: site.closing.wait() and ""
    with pytest.raises(OutOfTimeError):
        look_at(site.url("/feed"), seconds=0.2)
