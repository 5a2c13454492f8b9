"""Lets a process see at once that another on the same machine has ended, even by `kill -9`.

Each holds a lock on a file named for it, and the system lets go of the lock when it dies.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files import locks

_KEPT_SECONDS = 3600  # long after a dead process's claims have lapsed anyway


@contextmanager
def present() -> Iterator[UUID]:
    token = uuid4()
    path = _folder() / str(token)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("wb") as file:
        locks.lock(file, locks.LOCK_EX)
        yield token
    # Not reached after an error, which may have left claims behind that this file explains.
    path.unlink(missing_ok=True)


def has_ended(token: UUID) -> bool:
    """False for a process on another machine, of which nothing can be told here."""
    try:
        with (_folder() / str(token)).open("rb") as file:
            return locks.lock(file, locks.LOCK_SH | locks.LOCK_NB)
    except FileNotFoundError:
        return False


def forget_the_ended() -> None:
    for path in _folder().glob("*-*"):
        with suppress(FileNotFoundError, ValueError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS and has_ended(UUID(path.name)):
                path.unlink()


def _folder() -> Path:
    return Path(settings.GLEANERY_DATA_DIR) / "running"
