"""What a cluster's reports say of its health."""

from collections import Counter
from typing import Any

from django_q.conf import Conf

from config.supervisor.reports import Step

HANG_SECONDS = 45  # two waits for a locked SQLite database are not yet a hang


class Vitals:
    def __init__(self, now: float) -> None:
        self.roles: dict[int, str] = {}  # by process id
        self.busy: set[int] = set()
        self.held_tasks: set[int] = set()  # taken from the database's queue, and not yet done
        self.started_tasks: set[int] = set()  # those among them
        self._tasks_by_worker: Counter[int] = Counter()
        # When each last took a step, or had none to take.
        self._fine_at = dict.fromkeys(["sentinel", "pusher", "idle worker", "monitor"], now)

    def note(self, step: str, pid: int, detail: Any, now: float) -> None:
        match step:
            case Step.GUARDED:
                self._note_status(pid, detail, now)
            case Step.POLLED:
                self.held_tasks.update(detail)
                self._fine_at["pusher"] = now
            case Step.STARTED:
                self.busy.add(pid)
                self.started_tasks.add(detail)
                self._tasks_by_worker[pid] += 1
                self._fine_at["idle worker"] = now
            case Step.FINISHED:
                self.busy.discard(pid)
            case Step.ACKNOWLEDGED:
                self.held_tasks.discard(detail)
                self.started_tasks.discard(detail)
                self._fine_at["monitor"] = now

    def is_recycled(self, pid: int) -> bool:
        """django-q2 retires each worker after so many tasks."""
        return self._tasks_by_worker[pid] >= Conf.RECYCLE and pid not in self.busy

    def hanging(self, now: float) -> str | None:
        # The others are judged by what the sentinel says, so its own silence comes first.
        if now - self._fine_at["sentinel"] > HANG_SECONDS:
            return "sentinel"
        overdue = self._fine_at["sentinel"] - HANG_SECONDS
        return next((role for role, moment in self._fine_at.items() if moment < overdue), None)

    def _note_status(self, sentinel: int, status: dict[str, Any], now: float) -> None:
        roles = {sentinel: "sentinel", status["pusher"]: "pusher", status["monitor"]: "monitor"}
        roles |= dict.fromkeys(status["workers"], "worker")
        self.roles |= {pid: role for pid, role in roles.items() if pid}  # 0: not yet started
        tasks_wait = status["task_q_size"] > 0
        is_fine = {
            "sentinel": True,
            "pusher": tasks_wait,
            "idle worker": not tasks_wait or self.busy.issuperset(status["workers"]),
            "monitor": status["done_q_size"] <= 0,
        }
        self._fine_at |= {role: now for role, fine in is_fine.items() if fine}
