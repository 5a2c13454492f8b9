"""Search on SQLite: an FTS5 table over the entries' words."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.models import Article
from processing.search.query import BREAK, TITLE_MARK, Newest, Query, Term
from processing.search.texts import WATCHED
from processing.search.words import SIGNS

FEW_ARTICLES = 5000
FEW_MATCHES = 1000

_MATCHES = "SELECT rowid FROM search_index WHERE search_index MATCH %s"
_ADD = "INSERT INTO search_index (rowid, words) VALUES (new.id, new.words);"
_REMOVE = (
    "INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', old.id, old.words);"
)


def is_installed() -> bool:
    present = _column("SELECT name FROM sqlite_master WHERE type = 'trigger'")
    return _triggers().keys() <= set(present)


def installation() -> list[str]:
    return [
        f"""CREATE VIRTUAL TABLE IF NOT EXISTS search_index USING fts5(
            words, content=processing_searchentry, content_rowid=id, columnsize=0,
            tokenize="ascii tokenchars '{SIGNS}{TITLE_MARK}{BREAK}'")""",
        # Merging sixteen segments at a time, not four, rewrites each word less often.
        "INSERT INTO search_index (search_index, rank) VALUES ('automerge', 16)",
        "INSERT INTO search_index (search_index, rank) VALUES ('crisismerge', 32)",
        "INSERT INTO search_index (search_index) VALUES ('rebuild')",
        *(f"CREATE TRIGGER IF NOT EXISTS {name} {body}" for name, body in _triggers().items()),
    ]


def before_migration() -> list[str]:
    """SQLite alters a table by remaking it, which a trigger that names the table would block."""
    return [f"DROP TRIGGER IF EXISTS {name}" for name in _triggers()]


def lexemes(words: str) -> str:
    return ""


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


def _expression(query: Query) -> str:
    wanted = " AND ".join(map(_phrase, query.required))
    unwanted = " OR ".join(map(_phrase, query.unwanted))
    return f"({wanted}) NOT ({unwanted})" if unwanted else wanted


def _phrase(term: Term) -> str:
    return f'"{" ".join(term.words)}"{"*" * term.is_prefix}'


def _triggers() -> dict[str, str]:
    entries = "ON processing_searchentry"
    triggers = {
        "search_index_insert": f"AFTER INSERT {entries} BEGIN {_ADD} END",
        "search_index_delete": f"AFTER DELETE {entries} BEGIN {_REMOVE} END",
        "search_index_update": (
            f"AFTER UPDATE {entries} WHEN old.words != new.words BEGIN {_REMOVE} {_ADD} END"
        ),
    }
    note = "INSERT INTO processing_textchange (article_id)"
    for watched in WATCHED:
        table, key = watched.table, watched.key
        for event, row in (("insert", "new"), ("delete", "old")):
            triggers[f"{table}_{event}"] = (
                f"AFTER {event} ON {table} WHEN {watched.has_text_in(row)}"
                f" BEGIN {note} VALUES ({row}.{key}); END"
            )
        changed = " OR ".join(f"old.{name} IS NOT new.{name}" for name in watched.columns)
        triggers[f"{table}_update"] = (
            f"AFTER UPDATE OF {', '.join(watched.columns)} ON {table} WHEN {changed}"
            f" BEGIN {note} SELECT old.{key} UNION SELECT new.{key}; END"
        )
    return triggers


def _column(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [value for (value,) in cursor.fetchall()]
