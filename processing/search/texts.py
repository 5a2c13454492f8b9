"""Which of an article's texts are searched, and how changes to them are noticed."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from processing.db.triggers import Trigger
from processing.models import Article

ANALYSIS = ("analysis__summary", "analysis__key_points", "analysis__tags")
SECTIONS = "arxiv__sections"

_NOTE = "INSERT INTO processing_textchange (article_id) SELECT"
_IS_NOT_INDEXED = "NOT EXISTS (SELECT 1 FROM processing_searchentry WHERE article_id = new.id)"


def _watch(
    name: str, key: str, texts: tuple[str, ...], has_text: str = "TRUE", inserted_if: str = "TRUE"
) -> list[Trigger]:
    """`key` is the column that names the article, and `has_text` is SQL about a {row}."""
    table, old, new = f"processing_{name}", has_text.format(row="old"), has_text.format(row="new")
    both = f"{_NOTE} old.{key} UNION SELECT new.{key};"
    return [
        Trigger(f"{table}_insert", table, "INSERT", f"{_NOTE} new.{key} WHERE {inserted_if};", new),
        Trigger(f"{table}_delete", table, "DELETE", f"{_NOTE} old.{key};", old),
        Trigger(f"{table}_update", table, "UPDATE", both, columns=(key, *texts)),
    ]


TRIGGERS = [
    # Storing writes an article's entry first, and so leaves no note.
    *_watch(
        "article", "id", ("title", "content", "authors", "url", "metadata"), "TRUE", _IS_NOT_INDEXED
    ),
    *_watch("arxivmetadata", "article_id", ("arxiv_id", "authors", "sections")),
    *_watch(
        "analysis",
        "article_id",
        ("summary", "key_points", "tags"),
        # Most are bare verdicts, and thousands are saved at once.
        "{row}.summary != '' OR {row}.key_points != '[]' OR {row}.tags != '[]'",
    ),
]


def read_texts(ids: Collection[UUID], *fields: str) -> dict[UUID, list[str]]:
    """Each article's texts in these fields."""
    rows = Article.objects.filter(pk__in=ids).values_list("pk", *fields)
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
