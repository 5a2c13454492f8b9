"""Which of an article's texts are searched."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from processing.models import Analysis, Article, ArxivMetadata

# Each table that holds searched text: its column for the article, and the columns with the text.
WATCHED = {
    Article._meta.db_table: ("id", ("title", "content")),
    ArxivMetadata._meta.db_table: ("article_id", ("sections",)),
    Analysis._meta.db_table: ("article_id", ("summary", "key_points", "tags")),
}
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
