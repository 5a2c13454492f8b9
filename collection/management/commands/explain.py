import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder

from collection.sources.explain import explain
from collection.sources.explain.answers import Answer
from processing.management.base import GleaneryCommand, UsageError
from processing.text.cleaning import one_line


class Command(GleaneryCommand):
    help = "Says what became of an address, with a line for each source that has listed it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL", help="an article's or a source's, or an arXiv id")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            explanation = explain(options["url"])
        except ValidationError as error:
            raise UsageError(error.messages[0]) from None
        if options["json"]:
            result: dict[str, Any] = {"verdict": explanation.verdict} | asdict(explanation)
            for answer in result["answers"]:
                del answer["given_up_entry_id"]
            self.stdout.write(json.dumps(result, indent=2, cls=DjangoJSONEncoder))
        else:
            self.stdout.write("\n".join(map(_line, explanation.answers)))


def _line(answer: Answer) -> str:
    source = answer.source and f"[{answer.source}]"
    return one_line(f"{answer.verdict}: {source} {answer.details}")
