"""Whole, checked copies of a SQLite database."""

import gc
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError
from django.db import connection

from processing.management.base import UsageError
from processing.text.cleaning import one_line


def reading(path: Path) -> closing[sqlite3.Connection]:
    # Not read-only, which would leave -wal and -shm files behind. Nothing is written.
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=20))


def applied_migrations(path: Path) -> set[tuple[str, str]]:
    """Refuses a file that is no database of Gleanery's."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    try:
        with reading(path) as database:
            database.execute("SELECT count(*) FROM collection_scrapersetting")
            return set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        raise CommandError(f"{path} is not a whole Gleanery backup: {error}.") from None


@contextmanager
def checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """One file in the folder, with the source as it was at one moment. Rename it to keep it."""
    with TemporaryDirectory(prefix=".gleanery-", dir=folder) as scratch:
        path = Path(scratch, "copy")
        path.touch(mode=0o600)
        try:
            with reading(source) as original, reading(path) as copy:
                original.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
                copy.execute("PRAGMA cache_size=-200000")
                [verdict] = copy.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.Error as error:
            raise CommandError(f"{source} could not be copied: {error}.") from None
        if verdict != "ok":
            raise CommandError(f"{source} is damaged: {one_line(verdict)}.")
        yield path


def back_up(database: Path, target: Path) -> None:
    """An earlier backup of that name stays until the new one is whole and on disk."""
    with checked_copy(database, target.parent) as copy:
        move_for_good(copy, target)


def move_for_good(path: Path, target: Path) -> None:
    path.replace(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def companions(database: Path) -> list[Path]:
    """The files that SQLite keeps beside a database, and would apply to any of that name."""
    return [Path(f"{database}-{suffix}") for suffix in ("wal", "shm", "journal")]


@contextmanager
def checkpoint_at_the_end() -> Iterator[None]:
    """Leaves all data in the database's one file, and none in the write-ahead log."""
    try:
        yield
    finally:
        if connection.vendor == "sqlite":
            gc.collect()  # closes the connections of threads that have ended
            with closing(connection), connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
