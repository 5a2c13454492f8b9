from processing.models import Article
from processing.search import best, matching


def titles(query, articles=None):
    """The titles found, best first. Every way of searching must agree on which they are."""
    articles = Article.objects.all() if articles is None else articles
    ids = best(articles, query, limit=100)
    found = {article.pk: article.title for article in matching(articles, query)}
    one_by_one = matching(articles, query, one_by_one=True).values_list("pk", flat=True)
    assert sorted(ids) == sorted(found) == sorted(one_by_one)
    return [found[pk] for pk in ids]
