"""Lets `restore` know that it is alone with the SQLite file, even one too damaged to ask.

Every process shares a lock on a file beside it, and the system lets go when the process ends.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.core.files import locks
from django.db import connection


def database_file() -> Path | None:
    name = connection.settings_dict["NAME"]
    return Path(name).resolve() if connection.vendor == "sqlite" and name != ":memory:" else None


def share() -> None:
    """Waits for a restore that is under way."""
    if path := database_file():
        with suppress(OSError):  # SQLite cannot write there either, and will say so
            locks.lock(_lock_file(path), locks.LOCK_SH)


def take_over(path: Path) -> bool:
    return locks.lock(_lock_file(path), locks.LOCK_EX | locks.LOCK_NB)


@cache
def _lock_file(database: Path) -> int:
    return os.open(f"{database}.lock", os.O_RDONLY | os.O_CREAT, 0o644)
