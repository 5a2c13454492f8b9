from argparse import ArgumentParser
from typing import Any

from processing.delivery.export import CONTENT_TYPES, export_lines
from processing.management.base import GleaneryCommand
from processing.management.filter_options import add_filters, filtered
from processing.models import Article


class Command(GleaneryCommand):
    help = "Streams articles to standard output, oldest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", type=str.lower, choices=CONTENT_TYPES, default="jsonl")
        add_filters(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        articles = filtered(Article.objects.all(), options).order_by("scraped_at", "id")
        for line in export_lines(articles, options["format"]):
            self.stdout.write(line, ending="")
