import sqlite3
import subprocess
import threading
from pathlib import Path

import pytest
from django.db import connection

from processing.db.checkpoints import FIRST_SAFE_RELEASE, checkpointing_aside
from tests.factories import TopicFactory
from tests.running import wait_until

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite needs it")


@pytest.mark.skipif(sqlite3.sqlite_version_info < FIRST_SAFE_RELEASE, reason="it is off")
def test_a_write_reaches_the_file_while_the_job_goes_on_and_no_thread_is_left(transactional_db):
    file, threads = Path(connection.settings_dict["NAME"]), set(threading.enumerate())
    with checkpointing_aside():
        TopicFactory(name="Written aside")
        # Another process reads, since closing the file here would drop SQLite's locks on it.
        wait_until(lambda: subprocess.call(["grep", "-q", "Written aside", file]) == 0)
    assert set(threading.enumerate()) <= threads


def test_a_release_that_could_lose_a_write_is_left_alone(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 51, 2))
    threads = set(threading.enumerate())
    with checkpointing_aside():
        assert set(threading.enumerate()) <= threads
