import threading
from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone
from django_q.models import OrmQ

from collection import tasks
from collection.models import Condition, Run, ScraperSetting
from collection.pipeline.diagnosis import quiet_at
from collection.pipeline.run import collect
from collection.sources import on_demand
from collection.web.pacing import CONNECTIONS_PER_HOST
from processing.models import Article, FailedTask
from tests.factories import SourceFactory, UserFactory
from tests.running import run, titles
from tests.samples import page, publish
from tests.server import Reply


def ago(**span):
    return timezone.now() - timedelta(**span)


@pytest.mark.parametrize(
    ("fields", "is_due"),
    [
        ({}, True),
        ({"enabled": False}, False),
        ({"last_run_at": -50}, False),
        ({"last_run_at": -70}, True),
        ({"last_run_at": -70, "source_type": "arxiv"}, False),
        ({"last_run_at": -70, "retry_at": 5}, False),
        ({"last_run_at": -10, "retry_at": -5}, True),
        ({"interval_minutes": None}, False),
        ({"interval_minutes": None, "requested_at": -1}, True),
        ({"last_run_at": -1, "unfinished": True}, True),
    ],
    ids=str,
)
def test_when_a_source_is_due(fields, is_due):
    dates = {name: ago(minutes=-fields[name]) for name in fields if name.endswith("_at")}
    SourceFactory(**fields | dates)
    assert ScraperSetting.objects.due().exists() is is_due


def test_collect_now_is_answered_once_by_a_worker(site):
    SourceFactory(url=publish(site, "a"), interval_minutes=None)
    on_demand.collect_now(ScraperSetting.objects.all())

    assert OrmQ.objects.get().func() == "collection.tasks.collect_due"
    assert tasks.collect_due()["new"] == 1
    tasks.collect_due()
    assert len(site.hits("/feed")) == Run.objects.count() == 1


def test_a_long_source_is_finished_over_several_slices(site, settings, monkeypatch):
    settings.GLEANERY_HOST_INTERVAL = 0.2
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 1)
    SourceFactory(url=publish(site, *"abcdefgh"))

    while ScraperSetting.objects.due().exists():
        tasks.collect_due()

    assert Run.objects.count() > 1
    assert Article.objects.count() == len(site.hits("/posts/")) == 8
    assert len(site.hits("/feed")) == 1
    assert [task.func() for task in OrmQ.objects.all()].count("collection.tasks.collect_due") == 1
    assert not FailedTask.objects.exists()


def test_a_paced_host_holds_up_no_other(site, new_site):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 30"
    SourceFactory(url=publish(site, *map(str, range(100))))
    SourceFactory(url=publish(new_site(), *"abc"))

    def stop_once_the_other_is_in(report):
        if report.totals()["new"] >= 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(watch=stop_once_the_other_is_in)
    assert titles() == ["Post a", "Post b", "Post c"]


def test_a_host_gets_two_connections_and_no_more(site):
    SourceFactory(url=publish(site, *"abcdef"))
    in_pairs, room = threading.Barrier(2, timeout=60), threading.Semaphore(CONNECTIONS_PER_HOST)

    def answer(request):
        if not room.acquire(blocking=False):
            return Reply(status=500)
        in_pairs.wait()
        site.closing.wait(0.05)
        room.release()
        return page(request.path)

    site.pages |= {f"/posts/{name}": answer for name in "abcdef"}
    assert run() == {"new": 6}


def test_a_rate_limit_makes_the_host_s_other_feeds_wait(site, new_site, settings):
    settings.GLEANERY_HOST_INTERVAL = 0.3
    for number in range(5):
        site[f"/{number}"] = Reply(status=429, headers={"Retry-After": "7200"})
        SourceFactory(url=site.url(f"/{number}"))
    SourceFactory(url=publish(new_site(), "a"), fetch_full_text=False)

    assert run() == {"new": 1, "failed": 5}
    limited = ScraperSetting.objects.filter(condition=Condition.RATE_LIMITED, enabled=True)
    assert limited.filter(retry_at__gt=ago(minutes=-110)).count() == 5
    site.requests.clear()
    assert "left alone until" in collect(limited).sources[0].error
    assert not site.requests


def test_a_failing_source_backs_off_and_editors_hear_once_each_way(site, settings):
    settings.GLEANERY_SENDS_EMAIL = True
    UserFactory(group="Editors", email="editor@example.org")
    UserFactory(group="Reviewers", email="reviewer@example.org")
    source = SourceFactory(source="Q&A\nBcc: x", url=site.url("/feed"), interval_minutes=1)

    waits = []
    for _ in range(3):
        ScraperSetting.objects.update(retry_at=ago(seconds=1))
        run(by_hand=False)
        source.refresh_from_db()
        waits.append(round((source.retry_at - source.last_run_at).total_seconds() / 60))
    publish(site, "a")
    run()
    run()

    assert waits == [5, 15, 45]
    assert [(email.subject, email.to) for email in mail.outbox] == [
        (f"Gleanery: Q&A Bcc: x {verb}", ["editor@example.org"]) for verb in ("broke", "recovered")
    ]
    assert "404 Not Found" in mail.outbox[0].body
    assert ScraperSetting.objects.get().retry_at is None


def test_silence_is_judged_by_a_source_s_own_rhythm():
    now = timezone.now()
    daily, monthly = ([now - timedelta(days=10 + gap * n) for n in range(5)] for gap in (1, 30))
    assert quiet_at(daily, now) < now < quiet_at(monthly, now)
    assert quiet_at([*daily, now + timedelta(days=365)], now) < now


def test_old_runs_and_resolved_failures_are_pruned_but_no_article(site):
    SourceFactory(url=publish(site, "a"))
    SourceFactory.create_batch(2, url=site.url("/missing"))
    run()
    Run.objects.update(finished_at=ago(days=31))
    Article.objects.update(scraped_at=ago(days=3000))
    resolved, unresolved = FailedTask.objects.all()
    run()
    FailedTask.objects.filter(pk=resolved.pk).update(resolved_at=ago(days=31))

    tasks.prune_history()

    assert (Run.objects.count(), Article.objects.count()) == (1, 1)
    assert FailedTask.objects.get() == unresolved
