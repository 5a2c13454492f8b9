"""Search on PostgreSQL: a GIN index finds the words, and the entry's text confirms a phrase.

A tsvector's own positions would not do: they end at 16,383 words, and at 255 for any one word.
"""

from functools import partial
from math import ceil

from django.db import connection
from django.db.models import BooleanField, F, Max, Q, QuerySet
from django.db.models.expressions import RawSQL

from processing.db.triggers import Trigger
from processing.models import Article, SearchEntry
from processing.search.terms import AnyOf, Newest, Node, Query, Term
from processing.text.preparation import lexemes

FEW_ARTICLES = 500  # a filter that leaves fewer is run once, and its articles are asked directly

# GIN returns every match or none, so the index also holds each entry's era. A common word is
# then answered from the latest eras, without reading the whole archive's matches.
ERA = 1024
FEWEST_ERAS, MOST_ERAS = 4, 300
_ERA_OF_ENTRY = f"(ARRAY[id / {ERA}])"

CREATION = [
    f"CREATE INDEX search_index ON processing_searchentry USING gin (lexemes, {_ERA_OF_ENTRY})",
    "ANALYZE processing_searchentry",
]
REMOVAL = "DROP INDEX IF EXISTS search_index"
TRIGGERS: list[Trigger] = []


def has_index() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass('search_index') IS NOT NULL")
        return bool(cursor.fetchone()[0])


def condition(query: Query) -> Q:
    has_phrase = any(term.words[1:] for term in query.terms(excluded_too=True))
    found = _holds("lexemes @@ %s::tsquery", _tsquery(query, may_exclude=not has_phrase))
    return found & query.in_text() if has_phrase else found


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


def _tsquery(node: Node, may_exclude: bool) -> str:
    """A phrase is asked for by its words, which an entry may also have without the phrase."""
    if isinstance(node, Term):
        whole = node.words[: -1 if node.is_prefix else None]
        operands = [f"'{lexeme}'" for lexeme in lexemes(" ".join(whole)).split()]
        operands += [f"'{lexemes(node.words[-1])}':*"] if node.is_prefix else []
    elif isinstance(node, AnyOf):
        return f"({' | '.join(_tsquery(option, may_exclude) for option in node.options)})"
    else:
        operands = [_tsquery(each, may_exclude) for each in node.sought]
        operands += [f"!{_tsquery(each, True)}" for each in node.excluded if may_exclude]
    return f"({' & '.join(operands)})"


def _holds(sql: str, value: object) -> Q:
    return Q(RawSQL(sql, [value], output_field=BooleanField()))
