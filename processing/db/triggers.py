"""Row triggers, written once for both databases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor


@dataclass(frozen=True, slots=True)
class Trigger:
    name: str
    table: str
    event: Literal["INSERT", "UPDATE", "DELETE"]
    statements: str  # about the rows `old` and `new`, each ended by a semicolon
    when: str = "TRUE"
    columns: tuple[str, ...] = ()  # an update counts only if one of these changed

    def creation(self) -> list[str]:
        when, event = f"({self.when})", str(self.event)
        if self.columns:
            differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
            changes = (f"old.{column} {differs} new.{column}" for column in self.columns)
            when += f" AND ({' OR '.join(changes)})"
            event += f" OF {', '.join(self.columns)}"
        trigger = f"TRIGGER {self.name} AFTER {event} ON {self.table} FOR EACH ROW WHEN ({when})"
        if connection.vendor == "sqlite":
            return [f"CREATE {trigger} BEGIN {self.statements} END"]
        return [
            f"CREATE FUNCTION {self.name}() RETURNS trigger"
            f" AS $$ BEGIN {self.statements} RETURN NULL; END $$ LANGUAGE plpgsql",
            f"CREATE {trigger} EXECUTE FUNCTION {self.name}()",
        ]

    def removal(self) -> str:
        if connection.vendor == "sqlite":
            return f"DROP TRIGGER IF EXISTS {self.name}"
        return f"DROP FUNCTION IF EXISTS {self.name} CASCADE"


def are_installed(triggers: Sequence[Trigger]) -> bool:
    listing = {
        "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
        "postgresql": "SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)",
    }
    with connection.cursor() as cursor:
        cursor.execute(listing[connection.vendor])
        return {trigger.name for trigger in triggers} <= {name for (name,) in cursor.fetchall()}


def is_fully_migrated(app_label: str) -> bool:
    """Else the tables may not be those that today's triggers name."""
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes(app_label))


@transaction.atomic
def install(triggers: Sequence[Trigger]) -> None:
    remove(triggers)
    run(statement for trigger in triggers for statement in trigger.creation())


def remove(triggers: Sequence[Trigger]) -> None:
    """For a migration: a trigger keeps the tables and columns that it names from changing."""
    run(trigger.removal() for trigger in triggers)


def run(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
