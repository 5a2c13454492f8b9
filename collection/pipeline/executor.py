"""Runs tasks on threads, with a lane for each host.

A thread takes a task only once its host may be asked, so a slow pace holds up no other host.
"""

import heapq
import logging
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from django.db import connections

from collection.scrapers.base import Scraper
from collection.scrapers.values import Listing, ScrapedArticle, ScrapeJob
from collection.web.errors import FetchError, RunEndedError
from collection.web.pacing import CONNECTIONS_PER_HOST, HostThrottle, HostThrottles, host_name

logger = logging.getLogger(__name__)


THREADS = 64
TASKS_PER_HOST = CONNECTIONS_PER_HOST + 1  # one can be parsed while two download
FULL_BATCH = 100  # threads wait when this many results are uncollected


@dataclass(frozen=True, slots=True)
class DiscoverTask[Owner]:
    scraper: Scraper
    owner: Owner
    page_url: str = ""

    @property
    def url(self) -> str:
        return self.page_url or self.scraper.setting.url

    def run(self) -> Listing:
        return self.scraper.discover(self.page_url)


@dataclass(frozen=True, slots=True)
class FetchTask[Owner]:
    scraper: Scraper
    job: ScrapeJob
    owner: Owner

    @property
    def url(self) -> str:
        return self.scraper.fetch_url(self.job)

    def run(self) -> ScrapedArticle:
        return self.scraper.fetch(self.job)


type Task = DiscoverTask[Any] | FetchTask[Any]
type Result = Listing | ScrapedArticle | FetchError


@dataclass(slots=True)
class _Lane:
    throttle: HostThrottle
    discoveries: deque[Task] = field(default_factory=deque)
    fetches: deque[Task] = field(default_factory=deque)
    running: int = 0
    is_scheduled: bool = False
    started_at: float = -float("inf")

    @property
    def opens_at(self) -> float:
        if self.throttle.is_paused:
            return 0  # its tasks fail at once
        return max(self.throttle.opens_at, self.started_at + self.throttle.interval)


class Executor:
    def __init__(self, throttles: HostThrottles) -> None:
        self._throttles = throttles
        self._lanes: dict[str, _Lane] = {}
        self._timetable: list[tuple[float, int, _Lane]] = []
        self._order = count()
        self._results: list[tuple[Task, Result]] = []
        lock = threading.Lock()
        self._work_due, self._results_due = threading.Condition(lock), threading.Condition(lock)
        self._threads = self._running = 0
        self._is_closed = False
        self.queued = 0

    @property
    def is_busy(self) -> bool:
        with self._work_due:
            return bool(self._running or self._results or self.queued)

    @property
    def could_use_more(self) -> bool:
        """Whether threads will soon be idle: few hosts that may be asked are waiting for one."""
        with self._work_due:
            now = time.monotonic()
            return sum(opens_at <= now for opens_at, _, _ in self._timetable) < THREADS // 2

    def submit(self, task: Task) -> None:
        host = _host_of(task)
        with self._work_due:
            if self._is_closed:
                return
            lane = self._lanes.get(host) or self._lanes.setdefault(
                host, _Lane(self._throttles[host])
            )
            (lane.discoveries if isinstance(task, DiscoverTask) else lane.fetches).append(task)
            self.queued += 1
            if self._schedule(lane):
                self._wake_a_thread()

    def wait(self, seconds: float) -> bool:
        """Returns True as soon as there is no point in waiting for more results."""
        with self._results_due:
            return self._results_due.wait_for(self._batch_is_ready, seconds)

    def results(self, seconds: float) -> list[tuple[Task, Result]]:
        """What finishes within that time; less if nothing is left to wait for."""
        self.wait(seconds)
        with self._results_due:
            batch, self._results = self._results, []
            if len(batch) >= FULL_BATCH:
                self._work_due.notify_all()
            return batch

    def cancel(self, scraper: Scraper) -> list[Any]:
        """Drops the scraper's tasks that have not begun. Returns the owners of its fetches."""
        with self._work_due:
            owners = []
            for lane in self._lanes.values():
                owners += [task.owner for task in lane.fetches if task.scraper is scraper]
                for tasks in (lane.discoveries, lane.fetches):
                    kept = [task for task in tasks if task.scraper is not scraper]
                    self.queued = max(self.queued - len(tasks) + len(kept), 0)
                    tasks.clear()
                    tasks.extend(kept)
            return owners

    def close(self) -> None:
        """Drops the tasks that have not begun. Those under way still report."""
        with self._work_due:
            self._is_closed, self.queued = True, 0
            self._work_due.notify_all()
        self._throttles.close()

    def _batch_is_ready(self) -> bool:
        return len(self._results) >= FULL_BATCH or not (self._running or self.queued)

    def _schedule(self, lane: _Lane) -> bool:
        has_tasks = lane.discoveries or lane.fetches
        if lane.is_scheduled or not has_tasks or lane.running >= TASKS_PER_HOST:
            return False
        lane.is_scheduled = True
        heapq.heappush(self._timetable, (lane.opens_at, next(self._order), lane))
        return True

    def _wake_a_thread(self) -> None:
        if self._threads < min(THREADS, self._running + len(self._timetable)):
            self._threads += 1
            # A daemon, so that Ctrl-C need not wait for a slow server.
            threading.Thread(target=self._work, daemon=True).start()
        self._work_due.notify()

    def _work(self) -> None:
        try:
            while taken := self._take():
                lane, task = taken
                self._finish(lane, task, _attempt(task))
        finally:
            connections.close_all()  # taking a turn at arXiv opens one

    def _take(self) -> tuple[_Lane, Task] | None:
        with self._work_due:
            while not self._is_closed:
                if not self._timetable or len(self._results) >= FULL_BATCH:
                    self._work_due.wait()
                elif (wait := self._timetable[0][0] - time.monotonic()) > 0:
                    self._work_due.wait(wait)
                elif taken := self._start(heapq.heappop(self._timetable)[2]):
                    return taken
        return None

    def _start(self, lane: _Lane) -> tuple[_Lane, Task] | None:
        lane.is_scheduled = False
        taken = None
        tasks = lane.discoveries or lane.fetches
        if tasks and lane.opens_at <= time.monotonic():  # either may have changed meanwhile
            taken = lane, tasks.popleft()
            lane.started_at = time.monotonic()
            lane.running += 1
            self._running += 1
            self.queued -= 1
        self._schedule(lane)
        if self._timetable:
            self._wake_a_thread()
        return taken

    def _finish(self, lane: _Lane, task: Task, result: Result | None) -> None:
        with self._work_due:
            lane.running -= 1
            self._running -= 1
            self._schedule(lane)
            if result is not None:
                self._results.append((task, result))
            if self._batch_is_ready():
                self._results_due.notify()


def _host_of(task: Task) -> str:
    try:
        return host_name(task.url)
    except ValueError:  # the task itself will say what is wrong with the address
        return ""


def _attempt(task: Task) -> Result | None:
    try:
        return task.run()
    except RunEndedError:
        return None
    except FetchError as error:
        return error.with_traceback(None)  # its frames would keep the download in memory
    except Exception as error:  # one bad source or article never stops another
        logger.exception("Unexpected error in %s", type(task).__name__)
        return FetchError(f"Unexpected error: {error!r:.300}")
