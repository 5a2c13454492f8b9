from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError

from processing.db.names import named
from processing.keywords import parse_keywords
from processing.management.base import GleaneryCommand, UsageError
from processing.models import Topic
from processing.search.query import validate_search
from processing.search.topics import gather
from processing.text.cleaning import one_line, storable

_READERS: dict[str, Callable[[str], Any]] = {
    "description": lambda typed: storable(typed).strip(),
    "search": one_line,
    "keywords": lambda typed: parse_keywords(storable(typed)),
}


class Command(GleaneryCommand):
    help = "Creates a topic, or updates the given fields of the topic with that name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--description", metavar="D", help="What to look for. It orders the topic's queue."
        )
        parser.add_argument(
            "--search", metavar="QUERY", help="Gathers the articles that match, from all sources."
        )
        parser.add_argument(
            "--keywords", metavar="K", help="Filters the topic's sources. Separate with commas."
        )

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        existing = named(Topic.objects.all(), name).first()
        topic = existing or Topic(name=one_line(name))
        given = [field for field in _READERS if options[field] is not None]
        for field in given:
            setattr(topic, field, _READERS[field](options[field]))
        try:
            topic.clean_fields(exclude=["name"] if existing else None)
            validate_search(topic.search)
        except ValidationError as error:
            raise UsageError(_in_words(error)) from None
        topic.save(update_fields=given if existing else None)
        if "search" in given:
            gather(topic.pk)  # all of it, as no worker may be running
        outcome = "Added" if not existing else "Updated" if given else "There is already"
        self.stdout.write(f"{outcome} the topic “{topic}”.")


def _in_words(error: ValidationError) -> str:
    by_field = getattr(error, "message_dict", None) or {"search": error.messages}
    return " ".join(f"{field}: {' '.join(messages)}" for field, messages in by_field.items())
