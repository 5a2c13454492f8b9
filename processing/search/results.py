"""Searches a list of articles."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from processing.models import Article, SearchEntry
from processing.search.engines import engine
from processing.search.index import catch_up
from processing.search.query import Query, parse
from processing.search.ranking import ranked
from processing.search.snippets import Snippet, around_matches, opening
from processing.search.texts import ANALYSIS, SECTIONS, read_texts


@dataclass(frozen=True, slots=True)
class Hit:
    article: Article
    snippet: Snippet  # pieces of plain text, each with whether it is a match


def find(articles: QuerySet[Article], query: str, *, offset: int, limit: int) -> list[Hit]:
    """One page of the articles that match, best first, loaded as the queryset would load them."""
    if not (parsed := parse(query)):
        return []
    catch_up()
    ids = ranked(articles, parsed, offset, limit)
    found = {article.pk: article for article in articles.filter(pk__in=ids).order_by()}
    snippets = _snippets(ids, parsed)
    return [Hit(found[pk], snippets[pk]) for pk in ids if pk in found and pk in snippets]


def matching(articles: QuerySet[Article], query: str) -> QuerySet[Article]:
    """Every article that `find` would list, in the queryset's own order."""
    if not (parsed := parse(query)):
        return articles.none()
    catch_up()
    entries = SearchEntry.objects.filter(engine().condition(parsed))
    return articles.filter(pk__in=entries.values("article_id"))


def _snippets(ids: list[UUID], query: Query) -> dict[UUID, Snippet]:
    texts = read_texts(ids, "content", *ANALYSIS)
    snippets = {pk: around_matches(texts[pk], query.wanted) for pk in texts}
    # Papers are long, so they are read only when nothing else shows the match.
    for pk, sections in read_texts([pk for pk in texts if not snippets[pk]], SECTIONS).items():
        snippets[pk] = around_matches(sections, query.wanted) or opening(texts[pk][0])
    return snippets
