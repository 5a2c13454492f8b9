"""Search on PostgreSQL: a GIN index finds the words, and the entry's text confirms a phrase.

A tsvector's own positions would not do: they end at 16,383 words, and at 255 for any one word.
"""

from functools import partial
from math import ceil

from django.db import connection
from django.db.models import BooleanField, F, Max, Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.models import Article, SearchEntry
from processing.search.query import Newest, Query, Term
from processing.search.texts import WATCHED

LONGEST_LEXEME = 200  # characters; PostgreSQL refuses one of 2 KB
MOST_LEXEME_BYTES = 1_000_000  # and a tsvector of 1 MB
FEW_ARTICLES = 500  # a filter that leaves fewer is run once, and its articles are asked directly

# GIN returns every match or none, so the index also holds each entry's era. A common word is
# then answered from the latest eras, without reading the whole archive's matches.
ERA = 1024
FEWEST_ERAS, MOST_ERAS = 4, 300
_ERA_OF_ENTRY = f"(ARRAY[id / {ERA}])"


def is_installed() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT to_regclass('search_index') IS NOT NULL AND count(*) = %s FROM pg_trigger"
            " WHERE tgname = 'note_text_change' AND tgrelid = ANY(%s::regclass[])",
            [len(WATCHED), [watched.table for watched in WATCHED]],
        )
        return bool(cursor.fetchone()[0])


def installation() -> list[str]:
    statements = [
        "CREATE INDEX IF NOT EXISTS search_index ON processing_searchentry"
        f" USING gin (lexemes, {_ERA_OF_ENTRY})"
    ]
    for watched in WATCHED:
        table, key = watched.table, watched.key
        # Columns named in the function, and not in the trigger, stay free to change type.
        changed = " OR ".join(f"old.{name} IS DISTINCT FROM new.{name}" for name in watched.columns)
        has_text = " OR ".join(map(watched.has_text_in, ("old", "new")))
        statements += [
            f"""CREATE OR REPLACE FUNCTION {table}_changed() RETURNS trigger AS $$ BEGIN
                IF ({changed}) AND ({has_text}) THEN
                    INSERT INTO processing_textchange (article_id)
                    SELECT DISTINCT unnest(array_remove(ARRAY[old.{key}, new.{key}], NULL));
                END IF;
                RETURN NULL;
            END $$ LANGUAGE plpgsql""",
            f"""CREATE OR REPLACE TRIGGER note_text_change AFTER INSERT OR UPDATE OR DELETE
                ON {table} FOR EACH ROW EXECUTE FUNCTION {table}_changed()""",
        ]
    return statements


def before_migration() -> list[str]:
    return []


def lexemes(words: str) -> str:
    distinct = " ".join(word[:LONGEST_LEXEME] for word in dict.fromkeys(words.split()))
    return distinct.encode()[:MOST_LEXEME_BYTES].decode(errors="ignore")


def condition(query: Query) -> Q:
    operands = [_all_words(term) for term in query.required]
    operands += [f"!{_all_words(term)}" for term in query.unwanted if len(term.words) == 1]
    found = _holds("lexemes @@ %s::tsquery", " & ".join(operands))
    for term in query.wanted:
        if len(term.words) > 1:
            found &= Q(words__contains=term.needle)
    for term in query.unwanted:
        if len(term.words) > 1:
            found &= ~Q(words__contains=term.needle)
    return found


def newest_among(articles: QuerySet[Article]) -> Newest:
    entries = SearchEntry.objects.all()
    if articles.query.has_filters():
        few = list(articles.order_by().values_list("pk", flat=True)[:FEW_ARTICLES])
        if len(few) < FEW_ARTICLES:
            return partial(_newest, entries.filter(article__in=few), 0)
        entries = entries.filter(article__in=articles.values("pk"))
    latest = SearchEntry.objects.aggregate(last=Max("pk", default=0))["last"] // ERA
    return partial(_newest, entries, latest)


def _newest(entries: QuerySet[SearchEntry], latest: int, query: Query, count: int) -> list[int]:
    # Adding 0 keeps the planner from walking the whole archive in the hope of early matches.
    ids = (
        entries.filter(condition(query)).order_by((F("pk") + 0).desc()).values_list("pk", flat=True)
    )
    tried = FEWEST_ERAS
    while tried <= min(latest, MOST_ERAS):
        eras = list(range(latest, latest - tried, -1))
        recent = list(ids.filter(_holds(f"{_ERA_OF_ENTRY} && %s::bigint[]", eras))[:count])
        if len(recent) == count:
            return recent
        # At the rate just seen, so many eras hold enough, with half as much again to be safe.
        tried = ceil(1.5 * tried * count / (len(recent) + 1))
    return list(ids[:count])


def _all_words(term: Term) -> str:
    return " & ".join(f"'{word[:LONGEST_LEXEME]}'" for word in term.words) + ":*" * term.is_prefix


def _holds(sql: str, value: object) -> Q:
    return Q(RawSQL(sql, [value], output_field=BooleanField()))
