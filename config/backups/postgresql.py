"""PostgreSQL has its own tools for backups. What they cannot do is read SQLite."""

import shlex
import sqlite3
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from collection.models import ScraperSetting
from config.backups import sqlite
from config.installation import secret_key
from processing.db.triggers import run
from processing.management.base import program
from processing.models import Article, SearchEntry
from processing.search.engines import engine


def client_call(*words: str) -> str:
    """A call of one of PostgreSQL's programs on this database, which asks for the password."""
    given = connection.settings_dict
    names = {"host": "HOST", "port": "PORT", "username": "USER", "dbname": "NAME"}
    options = [f"--{option}={given[key]}" for option, key in names.items() if given[key]]
    return shlex.join([words[0], *options, *words[1:]])


def load_sqlite(path: Path) -> int:
    """Copies every row as it is into a new database, all or nothing. Returns how many."""
    theirs = sqlite.applied_migrations(path)
    call_command("migrate", verbosity=0)
    if theirs != set(MigrationRecorder(connection).applied_migrations()):
        raise CommandError(
            f"{path} is of another version of Gleanery. Run `{program()} migrate` on it first."
        )
    if Article.objects.exists() or ScraperSetting.objects.exists() or User.objects.exists():
        raise CommandError("The PostgreSQL database is already in use. Give a new, empty one.")
    with sqlite.reading(path) as source, transaction.atomic():
        source.execute("BEGIN")  # every table as of one moment
        rows = _copy_all(source)
        secret_key.adopt()
    call_command("migrate", verbosity=0)  # builds the search index, which it finds missing
    run(["ANALYZE"])
    return rows


def _copy_all(source: sqlite3.Connection) -> int:
    models = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    tables = [model._meta.db_table for model in models]
    run([engine().REMOVAL, f"TRUNCATE {', '.join(tables)}"])
    run(f"ALTER TABLE {table} DISABLE TRIGGER USER" for table in tables)
    rows = sum(_copy(model, source) for model in models if model is not SearchEntry)
    connection.check_constraints()
    run(f"ALTER TABLE {table} ENABLE TRIGGER USER" for table in tables)
    run(connection.ops.sequence_reset_sql(no_style(), models))
    return rows


def _copy(model: type[Model], source: sqlite3.Connection) -> int:
    table = model._meta.db_table
    columns = ", ".join(
        f'"{field.column}"' for field in model._meta.fields if field.column and not field.generated
    )
    # SQLite keeps UUIDs, times in UTC and JSON as text that PostgreSQL reads as it is.
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
            for row in source.execute(f"SELECT {columns} FROM {table}"):
                copy.write_row(row)
        return int(cursor.rowcount)
