"""Which waiting entries are fetched, how many at a time, and when that stops."""

import threading
from unittest.mock import patch

from django.db import connection

from collection.models import ScraperSetting
from collection.pipeline import backlog
from collection.pipeline.executor import TASKS_PER_HOST, Executor
from collection.scrapers.rss import RssScraper
from collection.web.download import MEGABYTE
from processing.events import article_processed
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import run
from tests.samples import feed, item, page, prose, publish
from tests.server import Reply


def test_new_entries_do_not_wait_behind_old_ones(site):
    old = [f"old{number}" for number in range(12)]
    SourceFactory(url=publish(site, *old))
    site["/robots.txt"] = Reply(status=503)
    run()
    del site.pages["/robots.txt"]
    publish(site, *old, "new")
    run()
    assert "/posts/new" in [request.path for request in site.hits("/posts/")][: TASKS_PER_HOST * 2]


def test_a_feed_that_lists_the_oldest_first_is_fetched_newest_first(site):
    days = range(10, 25)
    site["/feed"] = feed(
        *(item(site.url(f"/p/{d}"), f"Day {d}", pubDate=f"{d} Jan 2026 10:00 GMT") for d in days)
    )
    SourceFactory(url=site.url("/feed"))
    run()
    assert "/p/24" in [request.path for request in site.hits("/p/")][: TASKS_PER_HOST * 2]


def test_only_a_few_of_a_source_s_entries_are_in_memory_at_a_time(site, monkeypatch):
    monkeypatch.setattr(backlog, "QUEUED_PER_SOURCE", 4)
    SourceFactory(url=publish(site, *"abcdefghijklmnop"))
    ahead, submit = [], Executor.submit

    def count_then_submit(executor, task):
        ahead.append(len(ahead) - Article.objects.count())
        submit(executor, task)

    monkeypatch.setattr(Executor, "submit", count_then_submit)
    assert run() == {"new": 16}
    assert max(ahead) <= 6


def test_a_source_that_is_switched_off_during_a_run_is_left_alone(site):
    SourceFactory(url=publish(site, *"abcdef"))

    def switch_off(request):
        ScraperSetting.objects.update(enabled=False)
        connection.close()
        return Reply(status=404)

    site["/robots.txt"] = switch_off
    assert run() == {}
    assert not ScraperSetting.objects.get().claimed_by

    del site.pages["/robots.txt"]
    ScraperSetting.objects.update(enabled=True)
    assert run() == {"new": 6}


def test_a_doubtful_page_is_held_back_so_that_no_receiver_hears_its_text(site, monkeypatch):
    monkeypatch.setattr("collection.pipeline.executor.FULL_BATCH", 1)
    SourceFactory(url=publish(site, "a", "b"))
    blocked = page("Moment", prose("blocked", paragraphs=2))
    site["/posts/a"] = blocked
    site["/posts/b"] = lambda request: site.closing.wait(0.5) or blocked
    heard = []

    def listen(event, **kwargs):
        heard.append(event.article.content)

    article_processed.connect(listen)
    run()
    article_processed.disconnect(listen)
    assert sorted(heard) == ["About a.", "About b."]


def test_no_large_feed_is_read_while_another_is_being_stored(new_site):
    first, second = new_site(), new_site()
    padding = f"<!--{' ' * MEGABYTE}-->"
    is_storing, is_read, was_read_meanwhile = threading.Event(), threading.Event(), []
    first["/feed"] = feed(padding, item(first.url("/a"), "First"))
    second["/feed"] = lambda _: (
        is_storing.wait(60) and feed(padding, item(second.url("/a"), "Second"))
    )
    for site in (first, second):
        SourceFactory(url=site.url("/feed"), fetch_full_text=False)

    def linger(event, **kwargs):
        if event.article.title == "First":
            is_read.clear()
            is_storing.set()
            was_read_meanwhile.append(is_read.wait(0.5))

    make_listing = RssScraper._listing
    article_processed.connect(linger)
    with patch.object(
        RssScraper,
        "_listing",
        autospec=True,
        side_effect=lambda *args: is_read.set() or make_listing(*args),
    ):
        assert run() == {"new": 2}
    article_processed.disconnect(linger)
    assert was_read_meanwhile == [False]
