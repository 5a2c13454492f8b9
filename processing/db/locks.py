"""Makes transactions on different machines take turns."""

import zlib

from django.db import connection


def take_turn(name: str) -> None:
    """Waits for other transactions that named the same turn, and keeps it until the commit."""
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])


def take_storing_turn() -> None:
    """For whatever stores or sorts articles. Take it before locking any of their rows.

    Without it, two runs could each store a story's first copy, and an article that is stored as a
    topic's search changes could be seen by neither side.
    """
    take_turn("storing")
