"""Keeps a cluster running.

Its processes share queues and locks that a dead one may still hold, so it is replaced whole.
"""

import logging
import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Event

from django.db import Error as DatabaseError
from django.db import connection
from django_q.tasks import async_task

from collection.pipeline.claims import free_dead_runs
from config.installation import secret_key
from config.supervisor.cluster import SupervisedCluster
from config.supervisor.held_tasks import put_back

LONGEST_WAIT = 30  # seconds; with the time to notice a hang, under two minutes
STEADY_AFTER = 60  # a cluster that lived this long ends the back-off
SECONDS_TO_STOP = 5  # then tasks are killed, which each is safe against

logger = logging.getLogger("gleanery.supervisor")


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C, SIGTERM and the closing of the terminal all end the block in good order."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signals.append(signal.SIGHUP)
    for number in signals:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def supervising(log_level: str) -> Iterator[None]:
    """If the supervisor cannot go on, it ends the block and raises its reason."""
    stop = Event()

    def interrupt(_: object) -> None:
        if not stop.is_set():
            os.kill(os.getpid(), signal.SIGTERM)

    with ThreadPoolExecutor(1) as thread:
        supervisor = thread.submit(_supervise, stop, log_level)
        try:
            supervisor.add_done_callback(interrupt)
            yield
        finally:
            stop.set()
            supervisor.result()


def collect_soon() -> None:
    async_task("collection.tasks.collect_due")  # the scheduler's first tick is in 30 seconds


def _supervise(stop: Event, log_level: str) -> None:
    wait = 0
    while True:
        started = time.monotonic()
        fault = _run_one_cluster(stop, log_level)
        if stop.is_set():
            return
        wait = 1 if time.monotonic() - started > STEADY_AFTER else min(2 * wait or 1, LONGEST_WAIT)
        with _if_the_database_answers():
            secret_key.check()
            collect_soon()
        logger.error("%s Starting a new cluster in %d s.", fault, wait)
        if stop.wait(wait):
            return


def _run_one_cluster(stop: Event, log_level: str) -> str | None:
    """Returns the fault that ended it."""
    cluster, fault, is_stopping = SupervisedCluster(log_level), None, False
    try:
        while not fault and not is_stopping:
            is_stopping = stop.wait(1)
            fault = cluster.fault()
        if not fault:
            cluster.ask_to_stop(SECONDS_TO_STOP)
        elif cluster.has_lost_a_busy_worker():
            with _if_the_database_answers():
                free_dead_runs()  # now, while the only dead run is the one that died by itself
    finally:
        cluster.kill()
    with _if_the_database_answers():
        put_back(cluster.vitals.held_tasks, cluster.vitals.started_tasks if fault else ())
        free_dead_runs(blame_sources=False)
    return fault


@contextmanager
def _if_the_database_answers() -> Iterator[None]:
    with suppress(DatabaseError), closing(connection):
        yield
