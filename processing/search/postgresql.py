"""Search on PostgreSQL: a GIN index finds the entries that may match, and their words decide.

A tsvector's own positions would not do: they end at 16,383 words, and at 255 for any one word.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import BooleanField, F, Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.db.triggers import Trigger
from processing.models import SearchEntry
from processing.search.lexemes import TOO_MANY
from processing.search.lexemes import lexemes as lexemes
from processing.search.terms import ERA, AnyOf, Node, Query

# Adding an entry to GIN costs more than the rest of storing, so that is left to a worker.
# Until then every search reads the entry, which limits how many may wait.
MOST_WITHOUT_LEXEMES = 20_000
LEXEMES_AT_ONCE = 200
_ENTRIES, _HAS_NO_LEXEMES = "processing_searchentry", "lexemes = ''"

# GIN returns every match or none, so the index also holds each entry's era.
_ERA_OF_ENTRY = f"(ARRAY[id / {ERA}])"

CREATION = [
    "SET LOCAL maintenance_work_mem = '256MB'",
    f"CREATE INDEX search_index ON {_ENTRIES} USING gin (lexemes, {_ERA_OF_ENTRY})",
    f"CREATE INDEX search_backlog ON {_ENTRIES} (id) WHERE {_HAS_NO_LEXEMES}",
    f"ANALYZE {_ENTRIES}",
]
REMOVAL = "DROP INDEX IF EXISTS search_index, search_backlog"
TRIGGERS: list[Trigger] = []
# Adding 0 keeps the planner from walking the whole archive in the hope of early matches.
NEWEST_FIRST = (F("pk") + 0).desc()


def has_index() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass('search_index') IS NOT NULL")
        return bool(cursor.fetchone()[0])


def can_put_off_lexemes() -> bool:
    return not _without_lexemes()[MOST_WITHOUT_LEXEMES:].exists()


def add_some_lexemes() -> bool:
    entries = _without_lexemes().order_by("pk").values_list("pk", "words")[:LEXEMES_AT_ONCE]
    rows = [(lexemes(words), pk) for pk, words in entries]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {_ENTRIES} SET lexemes = %s WHERE id = %s", rows)
    return bool(rows)


def condition(query: Query, eras: Sequence[int] = ()) -> Q:
    sought = f"{_tsquery(query)} | '{TOO_MANY}'"
    found = _holds(f"lexemes @@ %s::tsquery OR {_HAS_NO_LEXEMES}", sought)
    if eras:
        found &= _holds(f"{_ERA_OF_ENTRY} && %s::bigint[]", list(eras))
    return found & query.in_text()


def _without_lexemes() -> QuerySet[SearchEntry]:
    return SearchEntry.objects.filter(_holds(_HAS_NO_LEXEMES))


def _tsquery(node: Node) -> str:
    if isinstance(node, AnyOf):
        return f"({' | '.join(map(_tsquery, node.options))})"
    if isinstance(node, Query):
        return f"({' & '.join(map(_tsquery, node.sought))})"
    whole = node.words[: -1 if node.is_prefix else None]
    operands = [f"'{lexeme}'" for lexeme in lexemes(" ".join(whole)).split()]
    operands += [f"'{lexemes(node.words[-1])}':*"] if node.is_prefix else []
    return f"({' & '.join(operands)})"


def _holds(sql: str, *values: object) -> Q:
    return Q(RawSQL(sql, values, output_field=BooleanField()))
