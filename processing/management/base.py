"""What all of Gleanery's commands share: exit statuses, and plain words for expected errors."""

import os
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from processing.text.cleaning import one_line

APPS = ("config", "collection", "processing")
INTERRUPTED = 130


class UsageError(CommandError):
    """The call was wrong."""

    def __init__(self, message: str) -> None:
        super().__init__(message, returncode=2)


def program() -> str:
    """What the user types to run a command."""
    in_checkout = (Path(__file__).parents[2] / "manage.py").exists()
    return "./manage.py" if in_checkout and Path(sys.argv[0]).name != "gleanery" else "gleanery"


class GleaneryCommand(BaseCommand):
    requires_system_checks = []  # they would import the whole admin
    requires_tables = True

    def execute(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, TextIOWrapper):  # exports say UTF-8, whatever the locale does
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        try:
            if self.requires_tables and not _is_migrated():
                raise CommandError(f"The database is not up to date. Run `{program()} migrate`.")
            super().execute(*args, **options)
            self.stdout.flush()  # a full disk must show here, not when Python exits
        except DatabaseError as error:
            raise CommandError(f"The database failed: {one_line(str(error))}") from error
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            raise CommandError(str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=INTERRUPTED) from None


def _is_migrated() -> bool:
    # Comparing names is far quicker than loading every app's migrations.
    shipped = {
        (app, module.name)
        for app in APPS
        for module in pkgutil.iter_modules(import_module(f"{app}.migrations").__path__)
    }
    return shipped <= MigrationRecorder(connection).applied_migrations().keys()
