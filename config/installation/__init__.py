"""What `migrate` sets up besides tables, for a new database and for an upgraded one."""

from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from config.installation import groups, schedules, secret_key


def pending_migrations() -> list[Migration]:
    executor = MigrationExecutor(connection)
    return [step for step, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def install() -> None:
    if pending_migrations():
        return  # a partial or backward migration: some tables are missing
    with transaction.atomic():
        groups.install()
        schedules.install()
        secret_key.record_if_first()
