from argparse import ArgumentParser
from typing import Any

from collection.models import ScraperSetting
from collection.sources.transfer.files import FORMATS, export_sources
from processing.management.base import GleaneryCommand


class Command(GleaneryCommand):
    help = "Writes every source to standard output, without its secret headers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--format", type=str.lower, choices=FORMATS, default="json", help="default: json"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(export_sources(ScraperSetting.objects.all(), options["format"]))
