"""Makes transactions on different machines take turns."""

import zlib

from django.db import connection


def take_turn(name: str) -> None:
    """Waits for other transactions that named the same turn, and keeps it until the commit."""
    if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
