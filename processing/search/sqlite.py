"""Search on SQLite: an FTS5 table over the entries' words."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import F, Q
from django.db.models.expressions import RawSQL

from processing.db.triggers import Trigger
from processing.search.terms import BREAK, ERA, TITLE_MARK, AnyOf, Node, Query, Term
from processing.text.identifiers import JOINT
from processing.text.words import SIGNS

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
NEWEST_FIRST = F("pk").desc()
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


def condition(query: Query, eras: Sequence[int] = ()) -> Q:
    among = ""
    if eras:  # FTS5 can seek only by the bounds
        among = f" AND rowid >= {min(eras) * ERA} AND rowid < {(max(eras) + 1) * ERA}"
        among += f" AND rowid / {ERA} IN ({', '.join(map(str, eras))})"
    return Q(pk__in=RawSQL(_MATCHES + among, [_expression(query)]))


def _expression(node: Node) -> str:
    if isinstance(node, Term):
        return f'"{" ".join(node.words)}"{"*" * node.is_prefix}'
    if isinstance(node, AnyOf):
        return f"({' OR '.join(map(_expression, node.options))})"
    sought = f"({' AND '.join(map(_expression, node.sought))})"
    return f"({sought} NOT {_expression(AnyOf(node.excluded))})" if node.excluded else sought
