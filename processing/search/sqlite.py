"""Search on SQLite: an FTS5 table over the entries' words."""

import json
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.models import Article
from processing.search.query import BREAK, TITLE_MARK, Newest, Query, Term
from processing.search.texts import WATCHED
from processing.search.words import SIGNS

FEW_ARTICLES = 5000  # listing so many is quicker than asking about each match of a common word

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
    among, parameters = _among(articles)
    sql = f"{_MATCHES} AND {among} ORDER BY rowid DESC LIMIT %s"
    return lambda query, count: _column(sql, _expression(query), *parameters, count)


def _among(articles: QuerySet[Article]) -> tuple[str, Iterable[Any]]:
    if not articles.query.has_filters():
        return "TRUE", ()
    ids = list(articles.order_by().values_list("search_entry", flat=True)[:FEW_ARTICLES])
    if len(ids) < FEW_ARTICLES:
        # The + keeps SQLite from running the search once for each id.
        return "+rowid IN (SELECT value FROM json_each(%s))", [json.dumps(ids)]
    owner = RawSQL(
        "SELECT article_id FROM processing_searchentry WHERE id = search_index.rowid", ()
    )
    sql, parameters = articles.filter(pk=owner).order_by().values("pk").query.sql_with_params()
    return f"EXISTS ({sql})", parameters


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
    for table, (key, texts) in WATCHED.items():
        note = "INSERT INTO processing_textchange (article_id)"
        changed = " OR ".join(f"old.{column} IS NOT new.{column}" for column in (key, *texts))
        triggers |= {
            f"{table}_insert": f"AFTER INSERT ON {table} BEGIN {note} VALUES (new.{key}); END",
            f"{table}_delete": f"AFTER DELETE ON {table} BEGIN {note} VALUES (old.{key}); END",
            f"{table}_update": (
                f"AFTER UPDATE OF {key}, {', '.join(texts)} ON {table} WHEN {changed}"
                f" BEGIN {note} SELECT old.{key} UNION SELECT new.{key}; END"
            ),
        }
    return triggers


def _column(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [value for (value,) in cursor.fetchall()]
