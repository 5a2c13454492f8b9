"""Puts a backup in the SQLite database's place."""

import os
import sqlite3
from contextlib import suppress
from itertools import count
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config.backups import in_use, sqlite
from config.installation import secret_key
from processing.management.base import APPS, UsageError

_RUNNING = "Gleanery is running, or another program has its database open. Stop it first."


def restore(backup: Path, database: Path) -> Path | None:
    """Returns where the database that it replaced is now, if there was one."""
    if backup.resolve() == database:
        raise UsageError(f"{backup} is the database itself.")
    known = MigrationLoader(None).disk_migrations
    if any(key[0] in APPS and key not in known for key in sqlite.applied_migrations(backup)):
        raise CommandError(f"{backup} was made by a later version of Gleanery. Upgrade first.")
    if not in_use.take_over(database) or _is_open_elsewhere(database):
        raise CommandError(_RUNNING)
    with sqlite.checked_copy(backup, database.parent) as copy:
        owner = database.stat()
        if os.geteuid() == 0:  # the service's own user must still be able to open it
            os.chown(copy, owner.st_uid, owner.st_gid)
        kept = _set_aside(database) if owner.st_size else None
        for companion in sqlite.companions(database):
            companion.unlink(missing_ok=True)
        sqlite.move_for_good(copy, database)
    secret_key.adopt()  # the backup may come from a machine with another key
    connection.close()
    return kept


def _is_open_elsewhere(database: Path) -> bool:
    """The last connection to close removes the write-ahead log."""
    with suppress(sqlite3.DatabaseError):  # a damaged file cannot tell
        with sqlite.reading(database) as probe:
            probe.execute("SELECT count(*) FROM sqlite_master").fetchall()
        return sqlite.companions(database)[0].exists()
    return False


def _set_aside(database: Path) -> Path:
    stem = f"{database.stem}.replaced-{timezone.localdate()}"
    names = (database.with_name(f"{stem}-{number}.sqlite3") for number in count(1))
    kept = next(name for name in names if not name.exists())
    kept.hardlink_to(database)  # so that there is no moment without a database
    for old, new in zip(sqlite.companions(database), sqlite.companions(kept), strict=True):
        if old.exists():
            old.rename(new)
    return kept
