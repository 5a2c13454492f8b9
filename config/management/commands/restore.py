import shutil
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from config.backups import postgresql
from config.backups.in_use import database_file
from config.backups.restoring import restore
from config.installation import pending_migrations
from processing.management.base import GleaneryCommand, UsageError, program


class Command(GleaneryCommand):
    help = "Puts a backup in the SQLite database's place, and keeps the database that it replaces."
    requires_tables = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard input")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not (database := database_file()):
            call = postgresql.client_call("pg_restore", "--no-owner", "--exit-on-error", str(file))
            raise UsageError(
                "PostgreSQL has its own program for this. Stop Gleanery, create an empty "
                f"database, and run:\n{call}\n"
                f"For a backup of SQLite, use `{program()} load_sqlite`."
            )
        with ExitStack() as stack:
            if str(file) == "-":
                folder = stack.enter_context(TemporaryDirectory(dir=database.parent))
                with (file := Path(folder, "standard input")).open("wb") as received:
                    shutil.copyfileobj(sys.stdin.buffer, received)
            kept = restore(file.expanduser(), database)
        self.stdout.write(f"Restored {database}.")
        if kept:
            self.stdout.write(f"The database that it replaced is now {kept}.")
        if pending_migrations():
            self.stdout.write(f"It is of an earlier version, which `{program()} start` upgrades.")
