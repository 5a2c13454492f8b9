"""The article list's filters, as options of a command."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from processing.management.base import UsageError
from processing.models import Article, SourceType
from processing.query.filters import ArticleFilter, Status

FILTERS = {
    "topic": "A topic's name.",
    "source": "A source's name.",
    "type": f"One of {', '.join(SourceType.values)}.",
    "since": "Collected on or after this day, such as 2026-05-29.",
    "until": "Collected on or before this day.",
    "search": "Words to search for, as in the article list.",
    "status": f"One of {', '.join(Status.values)}.",
}


def add_filters(parser: ArgumentParser, *, without: str = "") -> None:
    for name, meaning in FILTERS.items():
        if name != without:
            parser.add_argument(f"--{name}", help=meaning)


def filtered(articles: QuerySet[Article], options: dict[str, Any]) -> QuerySet[Article]:
    try:
        return ArticleFilter(**{name: options.get(name) for name in FILTERS}).apply(articles)
    except ValidationError as error:
        raise UsageError(" ".join(error.messages)) from None
