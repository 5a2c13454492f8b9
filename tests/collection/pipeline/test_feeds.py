from datetime import UTC, datetime

import pytest

from collection.models import Condition, ScraperSetting
from processing.models import Article, FailedTask, Stage
from tests.factories import AnalysisFactory, SourceFactory, TopicFactory
from tests.running import run, titles
from tests.samples import feed, item, page, prose, publish
from tests.server import Reply


def test_each_entry_is_stored_with_its_page_text_and_the_feed_s_details(site):
    site["/posts/a"] = page("The page's title")
    date = "Tue, 06 Jan 2026 08:00:00 +0100"
    link = site.url("/posts/a")
    site["/feed"] = feed(item(f"{link}?utm_source=rss", "Oats", pubDate=date, author="A. Author"))
    source = SourceFactory(url=site.url("/feed"), topic=TopicFactory(), prompt_override="Be brief.")

    assert run() == {"new": 1}

    article = Article.objects.get()
    assert (article.url, article.title, article.authors) == (link, "Oats", ["A. Author"])
    assert article.content == "\n\n".join(prose("The page's title"))
    assert article.published_at == datetime(2026, 1, 6, 7, tzinfo=UTC)
    assert (article.source, article.topic) == ("rss", source.topic)
    assert (article.origin.name, article.origin.prompt) == (source.source, "Be brief.")
    assert article.metadata == {"text_source": "page"}


def test_a_changed_feed_sends_known_articles_on_without_downloading_them(site):
    SourceFactory(url=publish(site, "a", "b"))
    run()
    AnalysisFactory(article=Article.objects.get(title="Post a"))
    publish(site, "a", "b", "c")

    assert run() == {"new": 1, "duplicate": 1, "duplicate_needs_analysis": 1}
    assert len(site.hits("/posts/")) == 3


def test_unchanged_entries_list_nothing_whatever_else_changes(site):
    entry = item(site.url("/a"), "A")
    site["/feed"] = feed(entry)
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    assert run() == {"new": 1}

    for again in [feed(entry), feed(entry, built="today"), feed("<ttl>5</ttl>", entry)]:
        site["/feed"] = again
        assert run() == {}


def test_validators_are_sent_back_and_a_200_is_read_even_with_the_old_ones(site):
    validators = {"ETag": '"one"', "Last_Modified": "Mon, 05 Jan 2026 10:00:00 GMT"}
    site["/feed"] = feed(item(site.url("/a"), "A"), **validators)
    SourceFactory(url=site.url("/feed"), fetch_full_text=False)
    run()
    site["/feed"] = Reply(status=304)
    assert run() == {}
    sent = site.requests[-1].headers
    assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(validators.values())

    site["/feed"] = feed(item(site.url("/b"), "B"), **validators)
    assert run() == {"new": 1}


def test_stuck_validators_cannot_freeze_a_feed(site):
    site["/feed"] = feed(ETag='"stuck"', Last_Modified="Tue, 01 Jan 2041 00:00:00 GMT")
    source = SourceFactory(url=site.url("/feed"))
    run()
    run()
    assert "If-Modified-Since" not in site.requests[-1].headers

    source.refresh_from_db()
    ScraperSetting.objects.update(cursor=source.cursor | {"read": "2026-01-01"})
    run()
    assert "If-None-Match" not in site.requests[-1].headers


def test_without_full_text_no_page_is_requested(site):
    SourceFactory(url=publish(site, "a"), fetch_full_text=False)
    run()

    assert [request.path for request in site.requests] == ["/feed"]
    assert Article.objects.values_list("content", "metadata").get() == (
        "About a.",
        {"text_source": "feed"},
    )


def test_a_disabled_source_is_skipped(site):
    SourceFactory(url=publish(site, "a"), enabled=False)
    assert run() == {}
    assert not site.requests


@pytest.mark.parametrize(
    ("own", "topic", "default", "kept"),
    [
        (["rye"], ["oats"], ["hay"], ["rye"]),
        (None, ["oats"], ["hay"], ["oats"]),
        (None, [], ["hay"], ["hay"]),
        ([], ["oats"], ["hay"], ["hay", "oats", "rye"]),
    ],
)
def test_keywords_come_from_the_source_the_topic_or_the_default(
    site, settings, own, topic, default, kept
):
    settings.GLEANERY_DEFAULT_KEYWORDS = default
    url = publish(site, "rye", "oats", "hay")
    SourceFactory(url=url, keywords=own, topic=TopicFactory(keywords=topic))

    assert run().get("filtered", 0) == 3 - len(kept)
    assert titles() == [f"Post {name}" for name in kept]
    assert len(site.hits("/posts/")) == len(kept)


def test_new_keywords_list_an_unchanged_feed_afresh(site):
    SourceFactory(url=publish(site, "rye", "oats"), keywords=["rye"])
    run()
    ScraperSetting.objects.update(keywords=["rye", "oats"])

    assert run()["new"] == 1
    assert Article.objects.get(title="Post oats").metadata["keywords"] == ["oats"]


def test_two_feeds_that_list_one_article_fetch_and_store_it_once(site, new_site):
    aggregator = new_site()
    SourceFactory(url=publish(site, "a"))
    aggregator["/feed"] = feed(item(site.url("/posts/a?fbclid=1"), "Seen elsewhere"))
    SourceFactory(url=aggregator.url("/feed"))

    assert run() == {"new": 1, "duplicate_needs_analysis": 1}
    assert len(site.hits("/posts/")) == 1


def test_a_deleted_article_does_not_return(site):
    SourceFactory(url=publish(site, "a"))
    run()
    Article.objects.all().delete()
    publish(site, "a", "b")

    assert run() == {"new": 1, "duplicate": 1}
    assert len(site.hits("/posts/a")) == 1


def test_an_error_page_fails_its_source_alone_until_it_recovers(site):
    site["/broken"] = "<html><body>Back soon</body></html>"
    site["/empty"] = feed()
    broken = SourceFactory(url=site.url("/broken"))
    SourceFactory(url=site.url("/empty"))
    SourceFactory(url=publish(site, "a"))

    assert run() == {"new": 1, "failed": 1}
    broken.refresh_from_db()
    assert broken.condition == Condition.UNREADABLE
    assert FailedTask.objects.get(stage=Stage.DISCOVER).cause == broken.last_error

    publish(site, "b", at="/broken")
    assert run() == {"new": 1}
    broken.refresh_from_db()
    assert (broken.condition, broken.last_error) == (Condition.HEALTHY, "")
    assert not FailedTask.objects.unresolved().exists()


@pytest.mark.parametrize(("status", "adopted"), [(301, True), (308, True), (302, False)])
def test_only_a_permanent_redirect_changes_the_address(site, status, adopted):
    new = publish(site, "a")
    site["/old"] = Reply(status=status, headers={"Location": "/feed"})
    source = SourceFactory(url=site.url("/old"))

    assert run() == {"new": 1}
    source.refresh_from_db()
    assert source.url == (new if adopted else site.url("/old"))
    assert ("moved for good" in source.listing_warning) == adopted
    assert run() == {}


def test_a_permanent_redirect_to_something_else_is_not_adopted(site):
    site["/old"] = Reply(status=301, headers={"Location": "/"})
    site["/"] = page("Parked domain")
    SourceFactory(url=site.url("/old"))

    assert run() == {"failed": 1}
    assert ScraperSetting.objects.get().url == site.url("/old")


def test_nul_is_removed_from_every_field(site):
    site["/feed"] = Reply(
        '{"version": "https://jsonfeed.org/version/1", "items": [{"id": "\\u0000",'
        f' "url": "{site.url("/a")}", "title": "A\\u0000B", "content_text": "C\\u0000\\ud800D"}}]}}'
    )
    site["/a"] = Reply(status=404)
    SourceFactory(url=site.url("/feed"))

    assert run() == {"new": 1}
    assert titles() == ["AB"]


def test_articles_outlive_their_source_and_topic(site):
    source = SourceFactory(url=publish(site, "a"), topic=TopicFactory())
    run()
    source.topic.delete()
    source.delete()
    assert Article.objects.get().origin.name == source.source
