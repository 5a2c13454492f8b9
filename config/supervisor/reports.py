"""The cluster's side: each of its processes tells the supervisor what it does, through a pipe."""

import json
import os
import signal
from enum import StrEnum, auto
from typing import Any

from django_q.brokers.orm import ORM
from django_q.cluster import Cluster
from django_q.signals import post_execute_in_worker, pre_execute
from django_q.signing import SignedPackage

from config.installation import secret_key


class Step(StrEnum):
    GUARDED = auto()  # the sentinel, twice a second
    POLLED = auto()  # the pusher
    STARTED = auto()  # a worker
    FINISHED = auto()
    ACKNOWLEDGED = auto()  # the monitor


class ReportingBroker(ORM):  # type: ignore[misc]
    def __init__(self, pipe: int) -> None:
        super().__init__()
        self.pipe = pipe

    def report(self, step: Step, detail: object = None) -> None:
        try:
            os.write(self.pipe, f"{json.dumps([step, os.getpid(), detail])}\n".encode())
        except BrokenPipeError:  # the supervisor was killed, and the cluster must not outlive it
            os.killpg(0, signal.SIGKILL)

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        stat = vars(SignedPackage.loads(value))
        wanted = ("pusher", "monitor", "workers", "task_q_size", "done_q_size")
        self.report(Step.GUARDED, {name: stat[name] for name in wanted})

    def dequeue(self) -> list[tuple[int, str]]:
        tasks = super().dequeue() or []
        self.report(Step.POLLED, [task_id for task_id, _ in tasks])
        return tasks

    def acknowledge(self, task_id: int) -> None:
        super().acknowledge(task_id)
        self.report(Step.ACKNOWLEDGED, task_id)

    def fail(self, task_id: int) -> None:
        """Drops a task that another key signed, unless it is this cluster's key that is old."""
        if not secret_key.is_the_databases():
            raise SystemExit  # the supervisor then puts the task back, and says what is wrong
        super().fail(task_id)


def run_cluster(pipe: int) -> None:
    os.set_inheritable(pipe, False)
    broker = ReportingBroker(pipe)

    def started(task: dict[str, Any], **kwargs: Any) -> None:
        broker.report(Step.STARTED, task["ack_id"])

    def finished(**kwargs: Any) -> None:
        broker.report(Step.FINISHED)

    pre_execute.connect(started, weak=False)
    post_execute_in_worker.connect(finished, weak=False)
    Cluster(broker).start()
