import sys
from argparse import ArgumentParser
from io import TextIOWrapper
from typing import Any

from collection.models import ScraperSetting
from collection.transfer.files import FORMATS, export_sources
from processing.management.base import GleaneryCommand


class Command(GleaneryCommand):
    help = "Writes every source to standard output, without its secret headers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--format", type=str.lower, choices=FORMATS, default="json", help="default: json"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # the file says that it is UTF-8
        self.stdout.write(export_sources(ScraperSetting.objects.all(), options["format"]))
        self.stdout.flush()  # a full disk must show here, not when Python exits
