from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection

from config.backups.postgresql import load_sqlite
from processing.management.base import GleaneryCommand, UsageError


class Command(GleaneryCommand):
    help = "Moves a SQLite installation into the empty PostgreSQL database of DATABASE_URL."
    requires_tables = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise UsageError("Set DATABASE_URL to the PostgreSQL database to move to.")
        self.stdout.write(f"Copied {load_sqlite(file.expanduser()):,} rows. {file} is unchanged.")
