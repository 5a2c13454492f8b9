"""What is stored when an article's page is not what it should be."""

import pytest
from django.utils import timezone

from collection.models import Condition, ScraperSetting
from collection.sources import on_demand
from processing.models import Article, FailedTask
from tests.factories import AnalysisFactory, SourceFactory
from tests.pdfs import make_pdf
from tests.running import run, titles
from tests.samples import feed, item, page, prose, publish
from tests.server import Reply

UNHEARD_OF_WALL = page("Moment", ["Quaggas yawn politely, vexing jumpy dwarfs by night. " * 12])


def stored(name):
    return Article.objects.get(title=f"Post {name}")


def assert_the_feed_stood_in(name, note):
    article = stored(name)
    assert (article.content, article.metadata["text_source"]) == (f"About {name}.", "feed")
    assert note in article.metadata["text_note"]


def test_a_passing_fault_is_tried_again_though_the_feed_is_unchanged(site):
    SourceFactory(url=publish(site, "a", "b"))
    site["/posts/a"] = Reply(status=503)
    assert run() == {"new": 1, "failed": 1}
    assert FailedTask.objects.get().cause == "The server answered 503 Service Unavailable."

    publish(site, "a", "b")
    assert run() == {"new": 1}
    assert stored("a").metadata["text_source"] == "page"
    assert not FailedTask.objects.unresolved().exists()


def test_scheduled_runs_wait_for_the_next_try(site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=500)
    run()
    run(by_hand=False)
    assert len(site.hits("/posts/")) == 1

    FailedTask.objects.update(next_try_at=timezone.now())
    run(by_hand=False)
    assert len(site.hits("/posts/")) == 2


@pytest.mark.parametrize(
    ("path", "reply", "note"),
    [
        ("/posts/a", Reply(status=404), "404 Not Found"),
        ("/posts/a", Reply(b"ID3", content_type="audio/mpeg"), "audio/mpeg"),
        ("/posts/a", "<html><body><script>boot()</script></body></html>", "page"),
        ("/posts/a", "<div>" * 50_000, "nest"),
        ("/posts/a", Reply(bytes(range(256)) * 9, content_type="text/plain"), "not a web page"),
        ("/posts/a", Reply('{"error": "busy"}', content_type="application/json"), "not a web page"),
        ("/posts/a", "<p>The URL was rejected. Your support ID is 81.</p>", "short notice"),
        ("/robots.txt", "User-agent: *\nDisallow: /", "robots.txt"),
    ],
    ids=["missing", "audio", "empty", "nested", "binary", "json", "notice", "barred"],
)
def test_after_a_lasting_fault_the_feed_stands_in(site, path, reply, note):
    SourceFactory(url=publish(site, "a"))
    site[path] = reply

    assert run() == {"new": 1}
    assert_the_feed_stood_in("a", note)


def test_links_that_redirect_to_a_login_keep_their_own_addresses(site):
    SourceFactory(url=publish(site, *"abc"))
    site["/login"] = (
        "<h1>Log in</h1><form><p>Please log in to go on.</p><input type=password></form>"
    )
    for name in "abc":
        site[f"/posts/{name}"] = Reply(status=302, headers={"Location": "/login"})

    assert run() == {"new": 3}
    for name in "abc":
        assert stored(name).url == site.url(f"/posts/{name}")
        assert_the_feed_stood_in(name, "not the article")
    assert ScraperSetting.objects.get().condition == Condition.FEED_TEXT


def test_a_canonical_link_does_not_merge_articles(site):
    SourceFactory(url=publish(site, "a", "b"))
    for name in "ab":
        site[f"/posts/{name}"] = page(name).replace("<head>", '<head><link rel=canonical href="/">')
    assert run() == {"new": 2}


def test_the_very_same_text_for_several_entries_is_a_wall(site):
    SourceFactory(url=publish(site, *"abcd"))
    for name in "abc":
        site[f"/posts/{name}"] = UNHEARD_OF_WALL

    assert run() == {"new": 4}
    for name in "abc":
        assert_the_feed_stood_in(name, "very same text")
    assert stored("d").metadata["text_source"] == "page"


def test_a_wall_that_is_recognised_only_later_is_put_right(site):
    SourceFactory(url=site.url("/feed"))
    for names in ("a", "ab"):
        publish(site, *names)
        site[f"/posts/{names[-1]}"] = UNHEARD_OF_WALL
        run()

    for name in "ab":
        assert_the_feed_stood_in(name, "very same text")


def test_a_teaser_page_does_not_replace_the_feed_s_whole_text(site):
    whole = " ".join(prose("whole", paragraphs=12))
    site["/feed"] = feed(item(site.url("/a"), "A", whole))
    site["/a"] = page("A", prose("whole", paragraphs=2))
    SourceFactory(url=site.url("/feed"))
    run()
    assert Article.objects.get().content == whole


def test_links_that_are_not_web_pages(site):
    site["/report"] = Reply(make_pdf("The yield rose."), content_type="application/octet-stream")
    links = [site.url("/report"), site.url("/show.mp3"), "javascript:alert(1)", "file:///etc/hosts"]
    site["/feed"] = feed(*(item(link, f"Post {n}", f"About {n}.") for n, link in enumerate(links)))
    SourceFactory(url=site.url("/feed"))

    assert run() == {"new": 4}
    assert stored(0).content == "The yield rose."
    assert_the_feed_stood_in(1, "audio")
    assert not site.hits("/show")
    assert stored(2).url == stored(3).url == site.url("/feed")


def test_selectors_win_and_one_that_stops_matching_warns(site):
    source = SourceFactory(url=publish(site, "a"), selectors={"content": "footer", "title": "nav"})
    run()
    assert Article.objects.values_list("title", "content").get() == ("Home", "Imprint")

    publish(site, "b")
    site["/posts/b"] = page("Post b").replace("footer", "small").replace("nav", "menu")
    run()
    source.refresh_from_db()
    assert prose("Post b")[0] in stored("b").content
    assert "The content selector matched nothing" in source.selector_warning


def test_text_that_is_suddenly_much_shorter_is_noticed(site):
    SourceFactory(url=publish(site, *"abcdef"))
    run()
    assert ScraperSetting.objects.get().condition == Condition.HEALTHY

    publish(site, *"xyz")
    for name in "xyz":
        site[f"/posts/{name}"] = page(f"Post {name}", [prose(name)[0][:120]])
    run()
    assert ScraperSetting.objects.get().condition == Condition.SHORT_TEXT


def test_fetching_again_replaces_the_text_and_keeps_the_analysis(site):
    SourceFactory(url=publish(site, "a"), selectors={"content": "footer"})
    run()
    analysis = AnalysisFactory(article=stored("a"))
    ScraperSetting.objects.update(selectors={"content": "article"})

    assert on_demand.fetch_again(Article.objects.all()) == 1
    run()

    assert prose("Post a")[0] in stored("a").content
    assert stored("a").analysis == analysis
    assert titles() == ["Post a"]


def test_a_failed_refetch_leaves_the_text_alone(site):
    SourceFactory(url=publish(site, "a"))
    run()
    before = stored("a").content
    site["/posts/a"] = Reply(status=410)
    on_demand.fetch_again(Article.objects.all())
    run()
    assert stored("a").content == before


def test_retrying_a_lasting_failure_brings_the_page_after_all(site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=403)
    run()
    publish(site, "a")

    on_demand.retry(FailedTask.objects.all())
    run(by_hand=False)

    assert stored("a").metadata == {"text_source": "page"}
    assert not FailedTask.objects.unresolved().exists()
