"""Real django-q2 clusters."""

import os
import signal
import threading

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from django_q.models import Schedule
from django_q.scheduler import scheduler
from django_q.tasks import async_task

from collection.models import Heartbeat, Host, Run, ScraperSetting
from collection.sources import on_demand
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import titles, wait_until
from tests.samples import Arxiv, publish

ONE_WORKER = {"GLEANERY_WORKERS": "1", "GLEANERY_WORKER_LOG_LEVEL": "ERROR"}


def test_the_schedule_is_installed_once_and_a_cluster_collects_what_is_due(site, launch):
    call_command("migrate", verbosity=0)
    assert Schedule.objects.filter(func="collection.tasks.collect_due").count() == 1
    SourceFactory(url=publish(site, "a"))
    SourceFactory(url=publish(site, "b", at="/later"), last_run_at=timezone.now())

    launch("qcluster", environment=ONE_WORKER)
    scheduler()  # what the cluster does by itself every 30 seconds

    wait_until(Run.objects.exclude(finished_at=None).exists)
    assert titles() == ["Post a"]
    assert Heartbeat.objects.recent().exists()


def test_two_clusters_take_turns_at_arxiv_and_one_finishes_for_the_other(site, launch):
    if connection.vendor != "postgresql":
        pytest.skip("several clusters need PostgreSQL")
    arxiv = Arxiv(site)
    arxiv.add(3)
    alone, overlaps, released = threading.Lock(), [], threading.Event()

    def answer(request):
        if not alone.acquire(blocking=False):
            overlaps.append(request)
            return arxiv(request)
        released.wait(90)
        alone.release()
        return arxiv(request)

    def request_collection(count):
        for _ in range(count):
            SourceFactory(source_type="arxiv", url=arxiv.url, arxiv_query="cat:cs.AI")
        on_demand.collect_now(ScraperSetting.objects.filter(requested_at=None))

    site["/api/query"] = answer
    environment = ONE_WORKER | {"GLEANERY_ARXIV_INTERVAL": "0.3"}
    doomed = launch("qcluster", environment=environment)
    request_collection(3)
    wait_until(lambda: site.requests)
    survivor = launch("qcluster", environment=environment)
    request_collection(3)
    wait_until(lambda: Run.objects.count() == 2 or not async_task("collection.tasks.collect_due"))
    wait_until(lambda: not ScraperSetting.objects.filter(claimed_by=None).exists())
    assert len(site.requests) == 1
    assert Host.objects.get().holder == Run.objects.earliest("started_at").pk

    os.killpg(doomed.pid, signal.SIGKILL)
    released.set()

    wait_until(lambda: not ScraperSetting.objects.filter(last_run_at=None).exists())
    assert survivor.poll() is None
    assert Article.objects.count() == 3
    assert not overlaps
