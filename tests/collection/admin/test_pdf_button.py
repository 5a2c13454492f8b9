from processing.models import Article
from tests.collection.admin.forms import soup, text
from tests.factories import ArticleFactory, SourceFactory
from tests.running import run
from tests.samples import Arxiv


def open_page(client, article):
    return client.get(f"/admin/processing/article/{article.pk}/change/", follow=True)


def test_a_reviewer_asks_for_one_pdf_of_a_source_that_fetches_none(reviewer, site):
    api = Arxiv(site)
    api.add(2)
    SourceFactory(source_type="arxiv", url=api.url, arxiv_query="cat:cs.AI")
    run()
    paper = Article.objects.get(title="Paper 1")
    form = soup(open_page(reviewer, paper)).select_one("form[action$='fetch-pdf/']")
    for _ in range(2):
        assert "is being fetched" in text(reviewer.post(form["action"], follow=True))
    run()
    assert [request.path for request in site.hits("/pdf")] == ["/pdf/2613.00001"]


def test_an_article_that_is_no_paper_has_no_button(reviewer):
    assert "fetch-pdf" not in open_page(reviewer, ArticleFactory()).text
