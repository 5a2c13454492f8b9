"""Orders matches: those in titles first, then the rest, best first within groups of the newest.

Scoring every match of a common word would take seconds in a large archive.
"""

from math import ceil
from uuid import UUID

from django.db.models.functions import Left

from processing.models import SearchEntry
from processing.search.matches import Matches
from processing.search.terms import Query, Term

GROUP = 300  # matches that are scored against each other
OPENING = 10_000  # characters of an entry that are scored

# BM25's constants: how soon repeats stop counting, and how much a long text is marked down.
SATURATION = 1.2
LENGTH_PENALTY = 0.75
USUAL_LENGTH = 4000
TITLE_BONUS = 2


def ranked(matches: Matches, query: Query, offset: int, limit: int) -> list[UUID]:
    """The ids of the articles on one page. Pages neither overlap nor leave a match out."""
    end = offset + limit
    newest = matches.newest
    groups = [newest(query.in_title(), GROUP) if query.wanted else []]
    if len(groups[0]) < end:
        in_titles = set(groups[0])
        ids = newest(query, ceil(end / GROUP) * GROUP)
        groups += [
            [pk for pk in ids[start : start + GROUP] if pk not in in_titles]
            for start in range(0, len(ids), GROUP)
        ]
    page: list[UUID] = []
    for group in groups:
        if offset < len(group) and len(page) < limit:
            page += _best_first(group, query)[offset:]
        offset = max(0, offset - len(group))
    return page[:limit]


def _best_first(ids: list[int], query: Query) -> list[UUID]:
    clauses = [terms for node in query.required if (terms := list(node.terms()))]
    if len(clauses) > 1:  # words that stand as they were typed count once more
        clauses.append([Term(tuple(word for terms in clauses for word in terms[0].words))])
    needles = [[(term.needle, term.in_title().needle) for term in terms] for terms in clauses]
    entries = SearchEntry.objects.filter(pk__in=ids)
    rows = entries.values_list("pk", "article_id", Left("words", OPENING))
    scored = [(_score(words, needles), pk, article_id) for pk, article_id, words in rows]
    return [article_id for *_, article_id in sorted(scored, reverse=True)]


def _score(words: str, needles: list[list[tuple[str, str]]]) -> float:
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * len(words) / USUAL_LENGTH)
    score = 0.0
    for options in needles:
        count = sum(words.count(anywhere) for anywhere, _ in options)
        is_in_title = any(in_title in words for _, in_title in options)
        score += count / (count + damping) + TITLE_BONUS * is_in_title
    return score
