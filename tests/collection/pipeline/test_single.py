"""One article that a person names, and one paper's PDF."""

import pytest
from django.core.exceptions import ValidationError

from collection.models import ScraperSetting
from collection.pipeline.single import BY_HAND, add_article, attach_pdf
from collection.sources import pdf_requests
from collection.web.errors import FetchError
from processing.models import Article, Verdict
from processing.review.decisions import give_verdict
from tests.collection.pipeline.test_arxiv import PDF
from tests.factories import ArticleFactory, SourceFactory, TopicFactory, UserFactory
from tests.running import run, work
from tests.samples import Arxiv, page, prose, publish
from tests.server import Reply


def test_a_page_is_stored_once_under_a_source_of_its_own(site):
    site["/a"], site["/short"] = page("A"), Reply(status=302, headers={"Location": "/a"})
    topic = TopicFactory()
    article, is_new = add_article(site.url("/a?utm_source=x"), topic)

    assert (is_new, article.title, article.topic, article.origin.name) == (
        True,
        "A",
        topic,
        BY_HAND,
    )
    assert article.content == "\n\n".join(prose("A"))
    assert add_article(site.url("/a")) == add_article(site.url("/short")) == (article, False)


def test_a_source_that_lists_it_later_finds_it_known(site):
    url = publish(site, "a")
    add_article(site.url("/posts/a"))
    SourceFactory(url=url)
    assert run() == {"duplicate_needs_analysis": 1}


def test_addresses_that_differ_by_letter_case_are_different_articles(site):
    site["/s/aB"], site["/s/Ab"] = page("One"), page("Two")
    added = [add_article(site.url(path))[0].title for path in ("/s/aB", "/s/Ab", "/s/Ab")]
    assert (added, Article.objects.count()) == (["One", "Two", "Two"], 2)


def test_a_page_that_cannot_be_read_stores_nothing_until_its_text_is_given(site):
    with pytest.raises(FetchError, match="404"):
        add_article(site.url("/a"))
    assert add_article(site.url("/a"), title="A", text="Pasted.")[0].content == "Pasted."

    Article.objects.all().delete()
    with pytest.raises(ValidationError, match="was deleted"):
        add_article(site.url("/a"))


def test_a_paper_is_looked_up_where_the_arxiv_sources_ask(site):
    arxiv = Arxiv(site)
    SourceFactory(source_type="arxiv", url=arxiv.url, arxiv_query="cat:cs.AI")
    paper = arxiv.add()
    site["/api/query"] = lambda request: arxiv.reply(
        [paper] * (request.query["id_list"] == paper.id), 1
    )

    assert add_article(f"https://arxiv.org/pdf/{paper.id}v2")[0].arxiv.arxiv_id == paper.id
    with pytest.raises(FetchError, match="no paper"):
        add_article("https://arxiv.org/abs/2613.99999")


@pytest.mark.parametrize("how", ["asked for", "marked relevant"])
def test_one_paper_s_pdf_is_fetched_though_the_source_s_are_off(site, how):
    arxiv = Arxiv(site)
    SourceFactory(source_type="arxiv", url=arxiv.url, arxiv_query="cat:cs.AI")
    site[f"/pdf/{arxiv.add(2).id}"] = PDF
    run()
    paper = Article.objects.get(title="Paper 2")
    if how == "asked for":
        assert pdf_requests.fetch_pdf(paper)
    else:
        ScraperSetting.objects.update(pdf_if_relevant=True)
        give_verdict(paper, UserFactory(), Verdict.RELEVANT)
    assert pdf_requests.pdf_is_requested(paper)
    work()

    stored = Article.objects.get(arxiv__pdf_available=True)
    assert (stored, stored.content, stored.metadata) == (paper, paper.content, paper.metadata)
    assert (len(site.hits("/pdf/")), len(site.hits("/api/"))) == (1, 1)


def test_a_paper_without_a_source_gets_its_pdf_too(site):
    site["/pdf/1"] = PDF
    paper = ArticleFactory(metadata={"arxiv_id": "2613.00001", "pdf_url": site.url("/pdf/1")})
    attach_pdf(paper.url_hash)

    stored = Article.objects.get()
    assert (stored.title, stored.content) == (paper.title, paper.content)
    assert list(stored.arxiv.sections) == ["Introduction", "Conclusion"]
