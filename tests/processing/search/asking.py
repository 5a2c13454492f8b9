from processing.models import Article
from processing.search import find, matching


def titles(query, articles=None):
    """The titles found, best first. Both ways of searching must agree on which they are."""
    articles = Article.objects.all() if articles is None else articles
    found = [hit.article.title for hit in find(articles, query, offset=0, limit=100)]
    assert sorted(found) == sorted(article.title for article in matching(articles, query))
    return found
