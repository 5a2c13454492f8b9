"""The article list's filters, as options of a command."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError

from processing.management.base import UsageError
from processing.models import Article
from processing.query.filters import MEANINGS, ArticleFilter


def add_filters(parser: ArgumentParser, *, without: str = "") -> None:
    for name, meaning in MEANINGS.items():
        if name != without:
            alone: dict[str, Any] = {"nargs": "?", "const": "yes"} if name == "checked" else {}
            parser.add_argument(f"--{name.replace('_', '-')}", help=meaning, **alone)


def filter_from(options: dict[str, Any]) -> ArticleFilter:
    wanted = ArticleFilter(**{name: options.get(name) for name in MEANINGS})
    try:
        wanted.apply(Article.objects.all())
    except ValidationError as error:
        raise UsageError(" ".join(error.messages)) from None
    return wanted
