"""Has SQLite move its log into the database file while a long job writes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.db import DatabaseError, connection

SECONDS_BETWEEN = 0.25
# Earlier releases can lose a write that races a checkpoint: the "WAL-reset bug".
FIRST_SAFE_RELEASE = (3, 51, 3)


@contextmanager
def checkpointing_aside() -> Iterator[None]:
    """Left to itself, SQLite makes the one thread that writes wait for the disk."""
    if connection.vendor != "sqlite" or sqlite3.sqlite_version_info < FIRST_SAFE_RELEASE:
        yield
        return
    done = threading.Event()
    thread = threading.Thread(target=_checkpoint_until, args=[done], daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()  # only the last connection to close removes the log


def _checkpoint_until(done: threading.Event) -> None:
    # A fault, such as a full disk, is for the writer to report.
    with closing(connection), suppress(DatabaseError):
        while not done.wait(SECONDS_BETWEEN):
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
