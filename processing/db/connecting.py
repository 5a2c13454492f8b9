from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver


@receiver(connection_created)
def switch_off_jit(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """In a large archive, PostgreSQL would take longer to compile a list's query than to run it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")  # PgBouncer refuses it as a start-up option
