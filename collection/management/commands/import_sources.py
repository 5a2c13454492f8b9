import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from collection.sources.transfer.files import MOST_BYTES, read_sources
from collection.sources.transfer.importing import import_sources, plan_import
from collection.sources.transfer.plan import ImportStep, RowAction
from collection.sources.transfer.rows import UnreadableFileError
from processing.management.base import GleaneryCommand, UsageError
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Creates and updates sources from OPML, CSV, JSON or a list of addresses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the file, or - for standard input")
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would happen, and save nothing"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            contents = read_sources(_bytes_of(str(options["file"])))
        except UnreadableFileError as error:
            raise CommandError(str(error)) from None
        plan = plan_import(contents) if options["dry_run"] else import_sources(contents)

        for step in plan.steps:
            (self.stderr if step.action == RowAction.REFUSE else self.stdout).write(_line(step))
        for notice in plan.notices:
            self.stderr.write(notice, self.style.WARNING)
        self.stdout.write(f"{plan.summary}.")
        if options["dry_run"]:
            self.stdout.write("This was a dry run: nothing was saved.")
        if refused := plan.to(RowAction.REFUSE):
            raise CommandError(f"{len(refused):,} of {len(plan.steps):,} rows cannot be imported.")


def _bytes_of(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(MOST_BYTES + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{one_line(name)} cannot be read: {error.strerror}.") from None


def _line(step: ImportStep) -> str:
    subject = " ".join(filter(None, [step.name, step.address and f"<{step.address}>"]))
    return one_line(f"{step.place}: {step.action} {subject}".rstrip() + f". {step.reason}")
