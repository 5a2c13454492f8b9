import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from processing.delivery.importing.files import UnreadableFileError
from processing.delivery.importing.importer import Importer
from processing.management.base import GleaneryCommand, UsageError
from processing.models import Topic, Verdict
from processing.query.values import choice
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Stores articles from JSON Lines or RIS, without making any request."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="The file, or - for standard input.")
        parser.add_argument(
            "--topic", type=one_line, default="", help="A topic for all. A new one is created."
        )
        parser.add_argument(
            "--verdict",
            help=f"One of {', '.join(Verdict.values)}, for records that have no analysis. "
            "It teaches the ranking, and stays out of briefings.",
        )

    def handle(self, *args: Any, file: str, topic: str, verdict: str, **options: Any) -> None:
        try:
            if topic:
                Topic(name=topic).clean_fields()
            importer = Importer(topic, verdict and choice(Verdict, verdict, "a verdict"))
        except ValidationError as error:
            raise UsageError(" ".join(error.messages)) from None
        with _opened(str(file)) as stream:
            try:
                for refusal in importer.run(stream):
                    self.stderr.write(str(refusal))
            except UnreadableFileError as error:
                raise CommandError(str(error)) from None
        self.stdout.write(str(importer.counts))
        if importer.counts.refused:
            raise CommandError("Some records were refused. Correct them and import the file again.")


def _opened(name: str) -> IO[bytes]:
    try:
        return sys.stdin.buffer if name == "-" else Path(name).open("rb")
    except OSError as error:
        raise UsageError(f"{one_line(name)} cannot be read: {error.strerror}.") from None
