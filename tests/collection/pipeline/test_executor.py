import threading
from contextlib import closing
from dataclasses import dataclass

import pytest

from collection.pipeline import executor as module
from collection.pipeline.executor import TASKS_PER_HOST, Executor, FetchTask
from collection.web.errors import FetchError
from collection.web.pacing import HostThrottles
from tests.running import wait_until


@dataclass(eq=False)
class Scraper:
    """Its jobs are addresses, and fetching one calls the function."""

    fetch: object = str

    def fetch_url(self, job):
        return job


@pytest.fixture
def executor():
    with closing(Executor(HostThrottles())) as executor:
        yield executor


def submit(executor, scraper, urls):
    for url in urls:
        executor.submit(FetchTask(scraper, url, url))


def drain(executor):
    results = {}
    while executor.is_busy:
        results |= {task.owner: result for task, result in executor.results(0.05)}
    return results


def test_an_error_in_one_task_is_its_result_and_harms_no_other(executor):
    submit(executor, Scraper(lambda url: 1 / 0), ["http://a.test/1"])
    submit(executor, Scraper(), ["http://a.test/2"])
    results = drain(executor)
    assert isinstance(results["http://a.test/1"], FetchError)
    assert results["http://a.test/2"] == "http://a.test/2"


def test_a_host_that_hangs_takes_few_threads_and_holds_up_no_other(executor):
    released, begun = threading.Event(), []
    slow = Scraper(lambda url: begun.append(url) or released.wait(60))
    submit(executor, slow, [f"http://slow.test/{n}" for n in range(10)])
    submit(executor, Scraper(), ["http://quick.test/"])

    [(task, _)] = wait_until(lambda: executor.results(0.05))
    wait_until(lambda: len(begun) >= TASKS_PER_HOST)
    assert task.owner == "http://quick.test/"
    assert len(executor.cancel(slow)) == 10 - TASKS_PER_HOST
    released.set()
    assert len(drain(executor)) == TASKS_PER_HOST


def test_no_task_begins_while_a_full_batch_of_results_is_uncollected(executor, monkeypatch):
    monkeypatch.setattr(module, "FULL_BATCH", 5)
    done, all_done = [], threading.Event()
    scraper = Scraper(lambda url: done.append(url) or (len(done) == 30 and all_done.set()) or url)
    submit(executor, scraper, [f"http://a.test/{n}" for n in range(30)])

    assert executor.wait(60)
    assert not all_done.wait(0.3)
    assert len(done) < 5 + TASKS_PER_HOST
    assert len(drain(executor)) == 30


def test_closing_drops_what_has_not_begun_and_reports_what_has(executor):
    released, begun = threading.Event(), []
    scraper = Scraper(lambda url: begun.append(url) or released.wait(60))
    submit(executor, scraper, [f"http://a.test/{n}" for n in range(10)])
    wait_until(lambda: len(begun) == TASKS_PER_HOST)
    executor.close()
    released.set()
    assert sorted(drain(executor)) == sorted(begun)
