"""Real clusters, whose processes are killed and stopped."""

import re
import signal
import threading
from types import SimpleNamespace

import psutil
import pytest
from django.utils import timezone
from django_q.models import OrmQ, Success
from django_q.tasks import async_task

from collection.models import ScraperSetting
from collection.sources import on_demand
from tests.factories import SourceFactory
from tests.running import have_ended, titles, wait_until
from tests.samples import page, publish

pytestmark = pytest.mark.slow

COMMANDS = {"start": ["start", "--port", "0"], "qcluster": ["qcluster"]}
# A receiver file, which every process loads. Only the waits and the workers' lives are shortened.
IMPATIENT = """
from django_q.conf import Conf
from config.supervisor import vitals
vitals.HANG_SECONDS, Conf.RECYCLE = 12, 20
"""


@pytest.fixture
def gleanery(launch, tmp_path):
    """Starts a command with one worker, and finds its processes by what they log."""

    def start(command="qcluster", code=""):
        log, extra = tmp_path / "log", tmp_path / "extra.py"
        extra.write_text(IMPATIENT + code)
        environment = {
            "GLEANERY_WORKERS": "1",
            "GLEANERY_WORKER_LOG_LEVEL": "info",
            "GLEANERY_RECEIVERS": str(extra),
        }
        with log.open("w") as stderr:
            process = launch(*COMMANDS[command], environment=environment, stderr=stderr)

        def logged(words):
            return psutil.Process(
                int(wait_until(lambda: re.search(rf"{words} at (\d+)", said()))[1])
            )

        said = log.read_text
        worker, monitor, pusher = map(logged, ["for work", "monitoring", "pushing tasks"])
        roles = {"worker": worker, "monitor": monitor, "pusher": pusher}
        roles |= {"sentinel": worker.parent(), "parent": worker.parent().parent()}
        task = async_task("math.floor", 1)
        wait_until(Success.objects.filter(pk=task).exists)
        return SimpleNamespace(process=process, roles=roles, said=said)

    return start


def collect_a_post(site):
    SourceFactory(url=publish(site, "a"))
    on_demand.collect_now(ScraperSetting.objects.all())


def stops_whole(running):
    family = psutil.Process(running.process.pid).children(recursive=True)
    running.process.terminate()
    return running.process.wait(60) == 0 and wait_until(
        lambda: have_ended([*family, *running.roles.values()]), seconds=5
    )


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("role", ["worker", "sentinel", "monitor", "pusher", "parent"])
@pytest.mark.parametrize(("blow", "verb"), [(signal.SIGKILL, "died"), (signal.SIGSTOP, "hangs")])
def test_collection_resumes_whichever_process_is_hit(gleanery, site, command, role, blow, verb):
    running = gleanery(command)
    running.roles[role].send_signal(blow)
    line = f"The cluster's {role} (process {running.roles[role].pid}) {verb}"
    wait_until(lambda: line in running.said())

    collect_a_post(site)
    wait_until(lambda: titles() == ["Post a"])
    assert stops_whole(running)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_what_a_busy_worker_left_is_finished(gleanery, site, blow):
    running, hit = gleanery(), threading.Event()

    def hit_the_worker(request):
        if not hit.is_set():
            running.roles["worker"].send_signal(blow)
            hit.set()
        return page("Post a")

    address = publish(site, "a")
    site["/posts/a"] = hit_the_worker
    SourceFactory(url=address)
    on_demand.collect_now(ScraperSetting.objects.all())
    wait_until(lambda: titles() == ["Post a"])
    assert stops_whole(running)


@pytest.mark.parametrize(("role", "crashes"), [("worker", 1), ("monitor", 0)])
def test_only_the_death_of_its_own_worker_counts_against_a_source(gleanery, site, role, crashes):
    running = gleanery()
    address = publish(site, "a")
    site["/posts/a"] = lambda request: site.closing.wait(90) and "Too late"
    SourceFactory(url=address)
    on_demand.collect_now(ScraperSetting.objects.all())
    wait_until(lambda: site.hits("/posts/a"))

    running.roles[role].kill()
    wait_until(lambda: len(site.hits("/posts/a")) > 1)
    assert stops_whole(running)
    source = ScraperSetting.objects.get()
    assert (source.crashes, source.claimed_by) == (crashes, None)


def test_a_deadlock_is_noticed_and_the_tasks_that_it_held_are_run(gleanery, tmp_path):
    once = tmp_path / "once"
    running = gleanery(
        code=f"""
import pathlib, threading
from django_q.signals import post_execute
def deadlock(**kwargs):
    if not pathlib.Path("{once}").exists():
        pathlib.Path("{once}").touch()
        threading.Event().wait()
post_execute.connect(deadlock)
"""
    )
    task = async_task("math.floor", 2)
    wait_until(Success.objects.filter(pk=task).exists)
    assert "The cluster's monitor has hung" in running.said()


def test_repeated_deaths_back_off_and_the_task_that_causes_them_is_dropped(gleanery):
    running = gleanery()
    async_task("signal.raise_signal", signal.SIGKILL)
    wait_until(lambda: "in 2 s." in running.said())
    wait_until(Success.objects.filter(pk=async_task("math.floor", 2)).exists)
    assert "in 4 s." not in running.said()

    OrmQ.objects.update(lock=timezone.now())  # as django-q2's own wait ends
    wait_until(lambda: "in 4 s." in running.said())
    assert re.findall(r"new cluster in (\d+)", running.said()) == ["1", "2", "4"]
    assert "Dropped the task signal.raise_signal" in running.said()
    assert "signal.raise_signal" not in [task.func() for task in OrmQ.objects.all()]


def test_a_recycled_worker_is_no_death(gleanery):
    running = gleanery()
    for number in range(45):
        async_task("math.floor", number)
    wait_until(lambda: running.said().count("recycled worker") == 2 and not OrmQ.objects.exists())
    assert stops_whole(running)
    assert "Starting a new cluster" not in running.said()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_cluster_does_not_outlive_a_killed_supervisor(gleanery, command):
    running = gleanery(command)
    running.process.kill()
    wait_until(lambda: have_ended(running.roles.values()))


def test_stopping_does_not_wait_for_a_long_task_and_puts_it_back(gleanery):
    running = gleanery()
    async_task("time.sleep", 600)
    wait_until(lambda: "'time.sleep'" in running.said())
    assert stops_whole(running)
    [task] = [task for task in OrmQ.objects.all() if task.func() == "time.sleep"]
    assert task.lock <= timezone.now()
