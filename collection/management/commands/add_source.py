import shlex
from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from collection.management.detections import (
    add_reading_options,
    describe,
    detect_as_asked,
    plain_errors,
    time_limit,
)
from collection.models import ScraperSetting
from collection.sources.editing import same_source
from collection.sources.naming import FreeNames
from collection.sources.preview.drafts import draft
from collection.sources.preview.previewer import open_previewer
from collection.sources.topics import TopicPlanner
from processing.management.base import GleaneryCommand, program
from processing.text.cleaning import one_line

ENTRIES_SHOWN = 3


class Command(GleaneryCommand):
    help = "Works out what an address is, and saves it as a source."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "address",
            metavar="URL_OR_arxiv:CATEGORY",
            help="a feed, a site, a blog's list of posts, or a category such as arxiv:cs.AI",
        )
        parser.add_argument("--name", default="", help="in place of the name that the site gives")
        parser.add_argument("--topic", default="", help="a topic's name; a new one is created")
        add_reading_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors():
            source, found = draft(options["address"]), ""
            if not source.arxiv_query and not same_source(source):
                with open_previewer(time_limit()) as previewer:
                    detection = detect_as_asked(previewer, options["address"], options)
                source, found = detection.source, describe(detection, ENTRIES_SHOWN) + "\n\n"
            with transaction.atomic():
                if existing := same_source(source):
                    off = "" if existing.enabled else ", which is switched off"
                    name = one_line(existing.source)
                    self.stdout.write(f"This is already the source “{name}”{off}. Nothing changed.")
                    return
                _save(source, one_line(options["name"]), one_line(options["topic"]))
        self.stdout.write(
            f"{found}Added “{source.source}” ({source.source_type}). Collect from it now with:\n"
            f"  {program()} collect --source={shlex.quote(source.source)}"
        )


def _save(source: ScraperSetting, name: str, topic: str) -> None:
    source.source = FreeNames().take(name or source.source)
    if topic:
        planned = TopicPlanner().named(topic)
        planned.save()
        source.topic = planned.topic
    source.full_clean(exclude=[field.name for field in source._meta.fields if not field.editable])
    source.save()
