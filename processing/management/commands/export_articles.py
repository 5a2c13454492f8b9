from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from processing.delivery.export import FORMATS, export
from processing.management.base import GleaneryCommand, UsageError
from processing.management.filter_options import add_filters, filter_from
from processing.query.paging import Order, Walk


class Command(GleaneryCommand):
    help = "Streams articles to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", type=str.lower, choices=FORMATS, default="jsonl")
        parser.add_argument(
            "--order",
            type=str.lower,
            choices=Order.values,
            default=Order.OLDEST.value,
            help="The default is the oldest first, by time of collection.",
        )
        add_filters(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            parts = export(Walk(filter_from(options), options["order"]), options["format"])
        except ValidationError as error:
            raise UsageError(" ".join(error.messages)) from None
        for part in parts:
            self.stdout.write(part, ending="")
