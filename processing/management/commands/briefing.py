from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from processing.delivery.briefings import editing
from processing.delivery.briefings.document import Document
from processing.delivery.briefings.drafts import Draft
from processing.delivery.briefings.formats import FORMATS
from processing.management.base import GleaneryCommand, UsageError
from processing.models import Topic
from processing.query.values import ids_named


class Command(GleaneryCommand):
    help = "Prints the draft of the next briefing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--topic", help="A topic's name. The default is all topics.")
        parser.add_argument("--format", type=str.lower, choices=FORMATS, default="markdown")
        parser.add_argument(
            "--issue", action="store_true", help="Also record it as issued. No email is sent."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        topic = _topic(options["topic"]) if options["topic"] else None
        document = self._issue(topic) if options["issue"] else Draft.of(topic).document()
        self.stdout.write(FORMATS[options["format"]](document), ending="")

    def _issue(self, topic: Topic | None) -> Document:
        try:
            with editing.editing(topic) as draft:
                editing.issue(draft)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        for note in filter(None, [draft.to_check_note, draft.overflow_note]):
            self.stderr.write(note, self.style.WARNING)
        return Document.from_json(draft.briefing.document or {})


def _topic(name: str) -> Topic:
    try:
        return Topic.objects.get(pk=ids_named(Topic, name)[0])
    except ValidationError as error:
        raise UsageError(" ".join(error.messages)) from None
