"""Nothing is lost and nothing doubled, whatever happens to a run."""

import json
import signal
import sqlite3
import threading
from collections import Counter
from datetime import timedelta

import psutil
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from collection.models import ListedEntry, Run, ScraperSetting
from collection.pipeline import claims
from processing.events import article_processed
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import have_ended, run, titles, wait_until
from tests.samples import page, prose, publish

NAMES = "abcdef"
ALL = [f"Post {name}" for name in NAMES]


def hold_back(site, name):
    """Makes a post's page wait until the returned event is set."""
    released = threading.Event()
    site[f"/posts/{name}"] = lambda request: released.wait(90) and page(f"Post {name}")
    return released


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_stopped_run_leaves_no_process_and_the_next_finishes_its_work(site, launch, how):
    SourceFactory(url=publish(site, *NAMES))
    released = hold_back(site, "f")
    process = launch("collect")
    wait_until(Article.objects.exists)
    children = psutil.Process(process.pid).children(recursive=True)
    kept = set(Article.objects.values_list("url", flat=True))

    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    assert children
    wait_until(lambda: have_ended(children))
    released.set()
    site.requests.clear()
    publish(site)  # the feed has moved on meanwhile
    run()

    assert titles() == ALL
    assert not kept & {site.url(request.path) for request in site.requests}
    assert Run.objects.filter(interrupted=True).count() == 1


def test_a_run_that_dies_before_it_notes_a_listing_loses_none_of_it(site, monkeypatch):
    SourceFactory(url=publish(site, *NAMES))
    with monkeypatch.context() as patch:
        patch.setattr("collection.pipeline.delivery.remember", lambda items: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run()
    assert run() == {"new": len(NAMES)}


def test_overlapping_runs_share_sources_and_fetch_no_page_twice(site, new_site, launch):
    first = SourceFactory(url=publish(site, *NAMES))
    released = hold_back(site, "f")
    slow = launch("collect", "--json")
    wait_until(lambda: site.hits("/posts/f"))
    mirror = new_site()
    mirror["/feed"] = site.pages["/feed"]
    SourceFactory(url=mirror.url("/feed"))

    quick = json.loads(launch("collect", "--json").communicate()[0])
    released.set()

    assert quick["busy"] == [first.source]
    assert json.loads(slow.communicate()[0])["new"] == len(NAMES)
    run()
    assert set(Counter(request.path for request in site.hits("/posts/")).values()) == {1}
    assert not ListedEntry.objects.filter(state="waiting").exists()


def test_a_run_on_another_machine_is_presumed_dead_once_silent(site):
    elsewhere = Run.objects.create(machine="elsewhere")
    SourceFactory(url=publish(site, "a"), claimed_by=elsewhere)
    assert run() == {}

    Run.objects.update(alive_at=timezone.now() - claims.SILENT_RUN_IS_DEAD - timedelta(seconds=1))
    assert run() == {"new": 1}


def test_a_source_that_keeps_killing_runs_backs_off():
    source = SourceFactory()
    for _ in range(claims.CRASHES_BEFORE_BACKING_OFF):
        assert ScraperSetting.objects.due().exists()
        dead = Run.objects.create(trigger="worker", alive_at=timezone.now() - timedelta(hours=1))
        ScraperSetting.objects.update(claimed_by=dead)
        claims.free_dead_runs()

    source.refresh_from_db()
    assert not ScraperSetting.objects.due().exists()
    assert "runs died" in source.last_error


def test_interrupted_commands_are_not_held_against_a_source(site):
    def interrupt(report):
        raise KeyboardInterrupt

    SourceFactory(url=publish(site, *NAMES))
    for _ in range(claims.CRASHES_BEFORE_BACKING_OFF):
        with pytest.raises(KeyboardInterrupt):
            run(watch=interrupt)
    claims.free_dead_runs()
    assert ScraperSetting.objects.due().get().last_error == ""


def test_a_source_deleted_during_a_run_does_not_harm_the_others(site, new_site):
    doomed = SourceFactory(url=publish(site, *"xyz"))
    other = new_site()
    SourceFactory(url=publish(other, "a"))

    def delete_then_answer(request):
        ScraperSetting.objects.filter(pk=doomed.pk).delete()
        connection.close()
        return page("Post x", prose("x"))

    site["/posts/x"] = delete_then_answer
    run()
    assert "Post a" in titles()
    assert "Post x" not in titles()


@pytest.mark.parametrize("mishap", ["locked", "full", "disconnected"])
def test_a_failing_database_gives_a_clear_error_and_the_next_run_catches_up(site, mishap):
    if (mishap == "disconnected") != (connection.vendor == "postgresql"):
        pytest.skip("a mishap of the other database")
    SourceFactory(url=publish(site, "a"))
    run()
    publish(site, *NAMES)
    for name in NAMES[1:]:
        site[f"/posts/{name}"] = page(f"Post {name}", prose(name, paragraphs=2000))
    other = sqlite3.connect(connection.settings_dict["NAME"] if mishap == "locked" else ":memory:")

    def strike(**kwargs):  # when the known article is sent on, in the middle of the run
        with connection.cursor() as cursor:
            if mishap == "locked":
                cursor.execute("PRAGMA busy_timeout = 1")
                other.execute("BEGIN IMMEDIATE")
            elif mishap == "full":
                cursor.execute("VACUUM")  # earlier tests leave free pages, which would be room
                cursor.execute("PRAGMA max_page_count = 1")
            else:
                cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    article_processed.connect(strike)
    with pytest.raises(CommandError, match=r"The database failed|Something failed"):
        call_command("collect")
    article_processed.disconnect(strike)
    other.close()
    connection.close()

    run()
    assert titles() == ALL
