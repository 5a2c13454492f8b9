"""One cluster, from its start to the end of its last process."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from config.supervisor.vitals import HANG_SECONDS, Vitals

_PROJECT = str(Path(__file__).resolve().parents[2])
_GONE = (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)


class SupervisedCluster:
    def __init__(self, log_level: str) -> None:
        self.vitals = Vitals(time.monotonic())
        self._pipe, far_end = os.pipe()
        self._unread = b""
        search_path = os.pathsep.join(filter(None, [_PROJECT, os.environ.get("PYTHONPATH")]))
        log_level = os.environ.get("GLEANERY_WORKER_LOG_LEVEL") or log_level
        self._parent = subprocess.Popen(
            [sys.executable, "-P", "-m", "config.cli", "qcluster", f"--report-to={far_end}"],
            env=os.environ | {"PYTHONPATH": search_path, "GLEANERY_WORKER_LOG_LEVEL": log_level},
            stdin=subprocess.DEVNULL,
            pass_fds=[far_end],
            start_new_session=True,
        )
        os.close(far_end)

    def fault(self) -> str | None:
        """A sentence on the process that has died or hangs, if one has."""
        self._listen(0)
        roles = self.vitals.roles | {self._parent.pid: "parent"}
        if self.vitals.busy:
            roles |= {
                child.pid: "helper" for child in self._descendants() if child.pid not in roles
            }
        statuses = {pid: _status(pid) for pid in roles}
        self._listen(0)  # again, for the last report of a worker that was just recycled
        for pid, role in roles.items():
            if statuses[pid] == psutil.STATUS_STOPPED:
                return f"The cluster's {role} (process {pid}) hangs: it is stopped."
            if statuses[pid] in _GONE and role != "helper" and not self.vitals.is_recycled(pid):
                return f"The cluster's {role} (process {pid}) died."
        if role_at_fault := self.vitals.hanging(time.monotonic()):
            return f"The cluster's {role_at_fault} has hung for {HANG_SECONDS} seconds."
        return None

    def has_lost_a_busy_worker(self) -> bool:
        return any(_status(pid) in _GONE for pid in self.vitals.busy)

    def ask_to_stop(self, seconds: float) -> None:
        self._parent.terminate()
        self._listen(seconds)

    def kill(self) -> None:
        descendants = self._descendants()  # a browser has a process group of its own
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._parent.pid, signal.SIGKILL)
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        self._parent.wait()
        self._listen(5)
        os.close(self._pipe)

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(self._parent.pid).children(recursive=True)
        return []

    def _listen(self, seconds: float) -> None:
        """Returns early if the pipe closes, which it does with the cluster's last process."""
        deadline = time.monotonic() + seconds
        while select.select([self._pipe], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (received := os.read(self._pipe, 65536)):
                return
            *lines, self._unread = (self._unread + received).split(b"\n")
            for step, pid, detail in map(json.loads, lines):
                self.vitals.note(step, pid, detail, time.monotonic())


def _status(pid: int) -> str:
    try:
        return psutil.Process(pid).status()
    except psutil.Error:
        return psutil.STATUS_DEAD
