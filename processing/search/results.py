"""Searches a list of articles."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from processing.models import Article, SearchEntry
from processing.search.engines import engine
from processing.search.index import catch_up
from processing.search.matches import Matches
from processing.search.query import parse
from processing.search.ranking import ranked
from processing.search.snippets import Snippet, around_matches, opening
from processing.search.texts import ANALYSIS, SECTIONS, read_texts
from processing.text.identifiers import JOINT


def best(
    articles: QuerySet[Article],
    typed: str,
    *,
    offset: int = 0,
    limit: int,
    within: QuerySet[Article] | None = None,
) -> list[UUID]:
    """The ids of one page of the articles that match, best first. For `within`, see Matches."""
    if not (query := parse(typed)):
        return []
    catch_up()
    return ranked(Matches(articles, within), query, offset, limit)


def newest_matches(
    articles: QuerySet[Article], typed: str, most: int, within: QuerySet[Article] | None = None
) -> list[int]:
    """The ids of their SearchEntries."""
    if not (query := parse(typed)):
        return []
    catch_up()
    return Matches(articles, within).newest(query, most)


def matching(
    articles: QuerySet[Article], typed: str, *, one_by_one: bool = False
) -> QuerySet[Article]:
    """Every article that matches, in the queryset's own order.

    The index lists all of the archive's matches. To ask about a few articles, go `one_by_one`.
    """
    if not (query := parse(typed)):
        return articles.none()
    catch_up()
    if one_by_one:
        return articles.filter(
            Exists(SearchEntry.objects.filter(query.in_text(), article=OuterRef("pk"))[:1])
        )
    entries = SearchEntry.objects.filter(engine().condition(query))
    return articles.filter(pk__in=entries.values("article_id"))


def snippets_for(ids: Collection[UUID], typed: str) -> dict[UUID, Snippet]:
    terms = parse(typed).wanted
    texts = read_texts(ids, "content", *ANALYSIS)
    snippets = {pk: around_matches(texts[pk], terms) for pk in texts}
    # Papers are long, so they are read only when nothing else shows the match.
    for pk, sections in read_texts([pk for pk in texts if not snippets[pk]], SECTIONS).items():
        snippets[pk] = around_matches(sections, terms) or opening(texts[pk][0])
    return snippets


def highlight_terms(typed: str) -> list[str]:
    """What a search looks for, as keywords."""
    terms = (term for term in parse(typed).wanted if JOINT not in term.needle)
    return [" ".join(term.words) + "*" * term.is_prefix for term in terms]
