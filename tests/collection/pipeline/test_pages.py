"""What is stored when an article's page is not what it should be."""

from ipaddress import ip_network

import pytest
from django.utils import timezone

from collection.models import Condition, ScraperSetting
from collection.sources import on_demand, retrying
from processing.models import Article, FailedTask
from tests.factories import AnalysisFactory, SourceFactory
from tests.pdfs import make_pdf
from tests.running import run, titles
from tests.samples import feed, item, page, prose, publish
from tests.server import Reply

UNKNOWN_BLOCKED_PAGE = page(
    "Moment", ["Quaggas yawn politely, vexing jumpy dwarfs by night. " * 12]
)


def stored(name):
    return Article.objects.get(title=f"Post {name}")


def assert_has_the_feed_s_text(name, note):
    article = stored(name)
    assert (article.content, article.metadata["text_source"]) == (f"About {name}.", "feed")
    assert note in article.metadata["text_note"]


def test_a_transient_fault_is_tried_again_though_the_feed_is_unchanged(site):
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
def test_after_a_permanent_fault_the_feed_s_text_is_stored(site, path, reply, note):
    SourceFactory(url=publish(site, "a"))
    site[path] = reply

    assert run() == {"new": 1}
    assert_has_the_feed_s_text("a", note)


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
        assert_has_the_feed_s_text(name, "not the article")
    assert ScraperSetting.objects.get().condition == Condition.FEED_TEXT


def test_a_canonical_link_does_not_merge_articles(site):
    SourceFactory(url=publish(site, "a", "b"))
    for name in "ab":
        site[f"/posts/{name}"] = page(name).replace("<head>", '<head><link rel=canonical href="/">')
    assert run() == {"new": 2}


def test_the_very_same_text_for_several_entries_is_a_blocked_page(site):
    SourceFactory(url=publish(site, *"abcd"))
    for name in "abc":
        site[f"/posts/{name}"] = UNKNOWN_BLOCKED_PAGE

    assert run() == {"new": 4}
    for name in "abc":
        assert_has_the_feed_s_text(name, "very same text")
    assert stored("d").metadata["text_source"] == "page"


def test_a_blocked_page_that_is_recognised_only_later_is_replaced(site):
    SourceFactory(url=site.url("/feed"))
    for names in ("a", "ab"):
        publish(site, *names)
        site[f"/posts/{names[-1]}"] = UNKNOWN_BLOCKED_PAGE
        run()

    for name in "ab":
        assert_has_the_feed_s_text(name, "very same text")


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
    assert_has_the_feed_s_text(1, "audio")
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


def test_retrying_a_permanent_failure_brings_the_page_after_all(site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=403)
    run()
    publish(site, "a")

    retrying.retry(FailedTask.objects.all())
    run(by_hand=False)

    assert stored("a").metadata == {"text_source": "page"}
    assert not FailedTask.objects.unresolved().exists()


@pytest.mark.parametrize("selectors", [None, {"remove": "nav"}])
def test_fetching_again_never_replaces_an_article_with_its_teaser(site, selectors):
    SourceFactory(url=publish(site, "a"), selectors=selectors)
    run()
    before = stored("a").content
    site["/posts/a"] = page("Post a", prose("Post a")[:1])
    on_demand.fetch_again(Article.objects.all())
    run()
    assert stored("a").content == before
    assert "were kept" in FailedTask.objects.get().cause

    ScraperSetting.objects.update(selectors={"content": "article p"})
    on_demand.fetch_again(Article.objects.all())
    run()
    assert stored("a").content == prose("Post a")[0]


def test_an_entry_listed_again_under_a_new_link_and_title_costs_no_text(site):
    SourceFactory(url=site.url("/feed"))
    for name in "ab":
        publish(site, name)
        site[f"/posts/{name}"] = page("Oats", prose("oats", paragraphs=2))
        run()
    assert {article.metadata["text_source"] for article in Article.objects.all()} == {"page"}


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="refresh" content="2; url=/real"><p>Redirecting</p>',
        Reply(headers={"Refresh": "0; url=/real"}),
    ],
    ids=["meta", "header"],
)
def test_a_refresh_is_followed_like_a_redirect(site, stub):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"], site["/real"] = stub, page("Post a")
    run()
    assert stored("a").content == "\n\n".join(prose("Post a"))


@pytest.mark.parametrize(
    ("target", "note"),
    [("http://127.0.0.2:1/", "private or local"), ("/posts/a?again", "redirects")],
)
def test_a_refresh_passes_the_guard_and_ends(site, settings, target, note):
    settings.GLEANERY_ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = lambda request: Reply(
        headers={"Refresh": f"0; url={target}{len(site.requests)}"}
    )
    run()
    assert_has_the_feed_s_text("a", note)


def test_a_page_with_an_article_is_not_left_for_its_refresh(site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(page("Post a"), headers={"Refresh": "300; url=/elsewhere"})
    run()
    assert not site.hits("/elsewhere")


@pytest.mark.parametrize(
    "second", [page("Post a", prose(2)), Reply(status=403)], ids=["whole", "cut"]
)
def test_an_article_in_several_pages_is_stored_whole_or_with_a_note(site, second):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = page("Post a", prose(1)).replace(
        "<head>", '<head><link rel="next" href="/posts/a?page=2">'
    )
    site["/posts/a?page=2"] = second
    run()

    is_whole = isinstance(second, str)
    assert stored("a").content == "\n\n".join(prose(1) + prose(2) * is_whole)
    assert ("Page 2 of the article" in stored("a").metadata.get("text_note", "")) != is_whole


def test_a_further_page_of_comments_adds_nothing_to_the_article(site):
    SourceFactory(url=publish(site, "a"))
    link = '<head><link rel="next" href="/posts/a?page=2">'
    site["/posts/a"] = page("Post a", prose(1)).replace("<head>", link)
    site["/posts/a?page=2"] = page("Post a", prose(1) + prose(2, paragraphs=1))
    run()
    assert stored("a").content == "\n\n".join(prose(1))
