"""Which of an article's texts are searched."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from processing.models import Analysis, Article, ArxivMetadata


@dataclass(frozen=True, slots=True)
class Watched:
    """A table that holds searched text."""

    table: str
    key: str  # the column that names the article
    texts: tuple[str, ...]
    has_text: str = "TRUE"  # SQL about a {row}

    @property
    def columns(self) -> tuple[str, ...]:
        return self.key, *self.texts

    def has_text_in(self, row: str) -> str:
        return self.has_text.format(row=row)


WATCHED = (
    Watched(Article._meta.db_table, "id", ("title", "content")),
    Watched(ArxivMetadata._meta.db_table, "article_id", ("sections",)),
    Watched(
        Analysis._meta.db_table,
        "article_id",
        ("summary", "key_points", "tags"),
        # Most are bare verdicts, and thousands are saved at once.
        "{row}.summary != '' OR {row}.key_points != '[]' OR {row}.tags != '[]'",
    ),
)
ANALYSIS = ("analysis__summary", "analysis__key_points", "analysis__tags")
SECTIONS = "arxiv__sections"


def read_texts(ids: Collection[UUID], *fields: str) -> dict[UUID, list[str]]:
    """Each article's texts in these fields, oldest article first."""
    rows = Article.objects.filter(pk__in=ids).order_by("scraped_at").values_list("pk", *fields)
    return {pk: strings_in(values) for pk, *values in rows}


def strings_in(value: Any) -> list[str]:
    match value:
        case str():
            return [value]
        case dict():
            return strings_in(list(value.items()))
        case list() | tuple():
            return [text for item in value for text in strings_in(item)]
    return []
