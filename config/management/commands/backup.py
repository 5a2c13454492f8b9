import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import filesizeformat

from config.backups import postgresql, sqlite
from config.backups.in_use import database_file
from processing.management.base import GleaneryCommand, UsageError


class Command(GleaneryCommand):
    help = "Writes one whole, checked copy of the SQLite database, also while Gleanery runs."
    requires_tables = False  # a backup is wanted most before migrating

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard output")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not (database := database_file()):
            call = postgresql.client_call("pg_dump", "--format=custom", f"--file={file}")
            raise UsageError(f"PostgreSQL has its own program for this. Run:\n{call}")
        if not database.stat().st_size:
            raise CommandError(f"There is nothing to back up: {database} is empty.")
        sqlite.applied_migrations(database)
        if str(file) == "-":
            with sqlite.checked_copy(database, database.parent) as copy, copy.open("rb") as data:
                shutil.copyfileobj(data, sys.stdout.buffer)
            return
        target = file.expanduser().resolve()
        _check_target(target, database)
        sqlite.back_up(database, target)
        self.stdout.write(f"Wrote and checked {file}: {filesizeformat(target.stat().st_size)}.")


def _check_target(target: Path, database: Path) -> None:
    if target in (database, *sqlite.companions(database)):
        raise UsageError(f"{target} is the database itself. Name another file.")
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {target.parent}.")
    if not target.exists():
        return
    if not target.is_file():
        raise UsageError(f"{target} is not a file. Name the file to write.")
    try:
        if target.stat().st_size:
            sqlite.applied_migrations(target)
    except CommandError:
        raise UsageError(f"{target} exists and is no earlier backup, so it is kept.") from None
    if any(companion.exists() for companion in sqlite.companions(target)):
        raise UsageError(f"{target} is a database that is in use, so it is kept.")
