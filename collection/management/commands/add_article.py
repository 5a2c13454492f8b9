from argparse import ArgumentParser
from typing import Any

from collection.management.detections import plain_errors
from collection.pipeline.single import add_article
from collection.sources.naming import article_address
from collection.sources.topics import TopicPlanner
from processing.management.base import GleaneryCommand
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Fetches and stores one page, PDF or arXiv paper."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "address", metavar="ADDRESS", help="a page's or a PDF's, or an arXiv id"
        )
        parser.add_argument("--topic", default="", help="a topic's name; a new one is created")

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            address, name = article_address(options["address"]), one_line(options["topic"])
            planned = TopicPlanner().named(name) if name else None
            if planned:
                planned.save()
            try:
                article, is_new = add_article(address, planned.topic if planned else None)
            finally:
                if planned and planned.is_new and not planned.topic.memberships.exists():
                    planned.topic.delete()
        outcome = "Added" if is_new else "Already stored:"
        self.stdout.write(one_line(f"{outcome} “{article.title}” <{article.url}>"))
