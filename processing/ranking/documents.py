"""What the ranker sees of an article."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any
from uuid import UUID

from django.db.models.functions import Left

from processing.models import Article

TEXT_READ = 3000  # characters; what an article is about shows early
MOST_LABELS = 12  # of one kind, for a paper can have a thousand authors
ARTICLES_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Document:
    title: str = ""
    text: str = ""
    labels: tuple[str, ...] = ()  # authors, categories and source, each matched as a whole


def read_documents(ids: Sequence[UUID]) -> Iterator[Document]:
    """One for each id, in order. A deleted article's is empty."""
    fields = "title", Left("content", TEXT_READ), "authors", "metadata__categories", "origin__name"
    for batch in batched(ids, ARTICLES_AT_ONCE):
        rows = Article.objects.filter(pk__in=batch).values_list("pk", *fields)
        found = {
            pk: Document(title, text, (*_labels(authors), *_labels(categories), source))
            for pk, title, text, authors, categories, source in rows
        }
        yield from (found.get(pk, Document()) for pk in batch)


def _labels(values: Any) -> list[str]:
    return [str(value) for value in values[:MOST_LABELS]] if isinstance(values, list) else []
