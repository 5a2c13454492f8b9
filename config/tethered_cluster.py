"""A django-q2 cluster that cannot outlive the process that started it.

The two are joined by a pipe. It closes however the parent ends, and the cluster goes with it.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PROJECT = str(Path(__file__).resolve().parent.parent)


@contextmanager
def tethered_cluster() -> Iterator[None]:
    search_path = os.pathsep.join(filter(None, [_PROJECT, os.environ.get("PYTHONPATH")]))
    environment = {"GLEANERY_WORKER_LOG_LEVEL": "WARNING", **os.environ, "PYTHONPATH": search_path}
    command = [sys.executable, "-P", "-m", __name__, "qcluster"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True):
        yield  # leaving closes the pipe, and waits


def _end_when_the_pipe_closes() -> None:
    os.read(0, 1)
    # A gentle stop would wait for running tasks, and every task is safe to kill.
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_when_the_pipe_closes, daemon=True).start()

    from config.cli import main

    main()
