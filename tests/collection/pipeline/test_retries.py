"""A page that is down for a while."""

import pytest

from collection import tasks
from collection.models import ListedEntry, ScraperSetting
from collection.sources import retrying
from processing.models import Article, FailedTask
from tests.factories import SourceFactory
from tests.running import let_pass, run, work
from tests.samples import listing, page, prose, publish
from tests.server import Reply

MAINTENANCE = page("Down for maintenance", ["We are down for maintenance. Please try again later."])


@pytest.fixture
def down(site):
    SourceFactory(url=publish(site, "a"), interval_minutes=24 * 60)
    site["/posts/a"] = Reply(status=503)


def text_source():
    return Article.objects.get().metadata["text_source"]


@pytest.mark.parametrize("reply", [Reply(status=503), MAINTENANCE], ids=["503", "notice"])
def test_tries_by_hand_use_up_nothing(site, down, reply):
    site["/posts/a"] = reply
    assert [run() for _ in range(7)] == [{"failed": 1}] * 7
    publish(site, "a")
    let_pass(minutes=6)

    assert work() == {"new": 1}
    assert text_source() == "page"


def test_after_an_hour_the_feed_s_text_is_stored_and_the_page_replaces_it_later(site, down):
    for minutes in (0, 6, 16):
        let_pass(minutes=minutes)
        assert work() == {"failed": 1}
    let_pass(minutes=46)
    assert work() == {"new": 1}
    assert (text_source(), ScraperSetting.objects.get().stuck) == ("feed", 1)
    for _ in range(6):
        let_pass(days=1)
        work()
    publish(site, "a")
    let_pass(days=1)
    work()

    assert Article.objects.get().metadata == {"text_source": "page"}
    assert not ScraperSetting.objects.get().stuck
    assert not FailedTask.objects.unresolved().exists()


def test_a_page_is_given_up_after_a_week_of_trying(site, down):
    for _ in range(10):
        work()
        let_pass(days=1)
    assert len(site.hits("/posts/")) == 8
    assert (text_source(), FailedTask.objects.get().next_try_at) == ("feed", None)


def test_weeks_in_which_nothing_ran_give_nothing_up(down):
    work()
    let_pass(days=30)
    work()
    assert FailedTask.objects.get().next_try_at


def test_a_run_that_dies_just_after_storing_the_feed_s_text_still_gets_the_page(
    site, down, monkeypatch
):
    run()
    let_pass(hours=2)
    with monkeypatch.context() as patch:
        patch.setattr("collection.pipeline.delivery.remember", lambda items: items and 1 / 0)
        with pytest.raises(ZeroDivisionError):
            work()
    assert text_source() == "feed"
    publish(site, "a")
    run()
    assert text_source() == "page"


def test_a_teaser_without_the_keywords_does_not_drop_a_post_that_is_only_down(site):
    SourceFactory(
        source_type="blog", url=site.url("/"), selectors={"links": "h2 a"}, keywords=["quinces"]
    )
    teaser = "<p>A teaser that runs on for long enough to be taken as the summary of it.</p>"
    site["/"] = listing("a", "b").replace("</h2>", f"</h2>{teaser}")
    site["/posts/a"] = site["/posts/b"] = Reply(status=503)
    run()
    let_pass(hours=2)
    run()
    site["/posts/a"] = page("Post a", [*prose("a"), "And so the quinces ripened at last."])
    assert run()["new"] == 1


def test_resolving_a_failure_holds_and_a_retry_reopens_it(site, down):
    run()
    assert retrying.resolve(FailedTask.objects.all()) == 1
    assert (text_source(), ScraperSetting.objects.get().stuck) == ("feed", 0)
    assert run() == {}
    assert not FailedTask.objects.unresolved().exists()

    publish(site, "a")
    assert retrying.retry(FailedTask.objects.all()) == 1
    work()
    assert text_source() == "page"


def test_a_retry_that_can_fetch_nothing_says_so(site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=403)
    run()
    ScraperSetting.objects.update(fetch_full_text=False)
    assert retrying.retry(FailedTask.objects.all()) == 0


def test_old_failures_of_stored_articles_and_entries_no_longer_listed_are_pruned(site):
    SourceFactory(url=publish(site, "a", "x", "y"), keywords=["a"])
    site["/posts/a"] = Reply(status=403)
    run()
    publish(site, "a", "y")
    run()
    let_pass(days=31)

    tasks.prune_history()

    assert not FailedTask.objects.exists()
    assert sorted(entry.url[-1] for entry in ListedEntry.objects.all()) == ["a", "y"]
