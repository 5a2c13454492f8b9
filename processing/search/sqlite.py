"""Search on SQLite: an FTS5 table over the entries' words."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.db.triggers import Trigger
from processing.models import Article
from processing.search.terms import BREAK, TITLE_MARK, AnyOf, Newest, Node, Query, Term
from processing.text.identifiers import JOINT
from processing.text.words import SIGNS

FEW_ARTICLES = 5000
FEW_MATCHES = 1000

_MATCHES = "SELECT rowid FROM search_index WHERE search_index MATCH %s"
_ADD = "INSERT INTO search_index (rowid, words) VALUES (new.id, new.words);"
_REMOVE = (
    "INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', old.id, old.words);"
)
_ENTRIES = "processing_searchentry"

CREATION = [
    f"""CREATE VIRTUAL TABLE search_index USING fts5(
        words, content={_ENTRIES}, content_rowid=id, columnsize=0,
        tokenize="ascii tokenchars '{SIGNS}{TITLE_MARK}{BREAK}{JOINT}'")""",
    # Merging sixteen segments at a time, not four, rewrites each word less often.
    "INSERT INTO search_index (search_index, rank) VALUES ('automerge', 16)",
    "INSERT INTO search_index (search_index, rank) VALUES ('crisismerge', 32)",
    "INSERT INTO search_index (search_index) VALUES ('rebuild')",
]
REMOVAL = "DROP TABLE IF EXISTS search_index"
TRIGGERS = [
    Trigger("search_index_insert", _ENTRIES, "INSERT", _ADD),
    Trigger("search_index_delete", _ENTRIES, "DELETE", _REMOVE),
    Trigger("search_index_update", _ENTRIES, "UPDATE", _REMOVE + _ADD, columns=("words",)),
]


def has_index() -> bool:
    return "search_index" in connection.introspection.table_names()


def lexemes(spaced_words: str) -> str:
    return ""  # FTS5 reads the words themselves


def can_put_off_lexemes() -> bool:
    return True


def add_some_lexemes() -> bool:
    return False


def condition(query: Query) -> Q:
    return Q(pk__in=RawSQL(_MATCHES, [_expression(query)]))


def newest_among(articles: QuerySet[Article]) -> Newest:
    """Of the matches and the articles, whichever are few are listed and the others asked about."""

    @cache
    def entry_ids() -> list[int]:
        return list(articles.order_by().values_list("search_entry", flat=True)[:FEW_ARTICLES])

    def newest(query: Query, count: int) -> list[int]:
        if not articles.query.has_filters():
            return _newest(query, count)
        if len(_newest(query, FEW_MATCHES)) < FEW_MATCHES or len(entry_ids()) == FEW_ARTICLES:
            return _newest(query, count, *_is_one_of(articles))
        # The + keeps SQLite from running the search once for each id.
        is_listed = "+rowid IN (SELECT value FROM json_each(%s))"
        return _newest(query, count, is_listed, [json.dumps(entry_ids())])

    return newest


def _newest(query: Query, count: int, where: str = "TRUE", values: Iterable[Any] = ()) -> list[int]:
    sql = f"{_MATCHES} AND {where} ORDER BY rowid DESC LIMIT %s"
    return _column(sql, _expression(query), *values, count)


def _is_one_of(articles: QuerySet[Article]) -> tuple[str, Iterable[Any]]:
    owner = "SELECT article_id FROM processing_searchentry WHERE id = search_index.rowid"
    owned = articles.filter(pk=RawSQL(owner, ())).order_by().values("pk")
    try:
        sql, values = owned.query.sql_with_params()
    except EmptyResultSet:
        return "FALSE", ()
    return f"EXISTS ({sql})", values


def _expression(node: Node) -> str:
    if isinstance(node, Term):
        return f'"{" ".join(node.words)}"{"*" * node.is_prefix}'
    if isinstance(node, AnyOf):
        return f"({' OR '.join(map(_expression, node.options))})"
    sought = f"({' AND '.join(map(_expression, node.sought))})"
    return f"({sought} NOT {_expression(AnyOf(node.excluded))})" if node.excluded else sought


def _column(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [value for (value,) in cursor.fetchall()]
