import pytest
from django.db import IntegrityError, transaction

from processing.db import bulk
from processing.models import Article, ArxivMetadata
from tests.factories import ArticleFactory, ArxivMetadataFactory, OriginFactory

pytestmark = pytest.mark.django_db

ODD = 'tab\t line\n \\N back\\slash "quoted" {a,b} %s NULL 語'


@pytest.mark.parametrize("on_conflict", [{}, {"unique": ["id"]}])
def test_rows_come_back_as_they_went_in(on_conflict, monkeypatch):
    monkeypatch.setattr(bulk, "SQLITE_VALUES_AT_ONCE", 30)
    articles = ArticleFactory.build_batch(3, origin=OriginFactory(), title=ODD, metadata={ODD: [1]})
    paper = ArxivMetadataFactory.build(article=articles[0], arxiv_id=None, sections={ODD: "NULL"})

    bulk.insert_objects(articles, **on_conflict)
    bulk.insert_objects([paper], **on_conflict)

    for model, made in [*((Article, article) for article in articles), (ArxivMetadata, paper)]:
        stored = model.objects.values().get(pk=made.pk)
        assert stored == {name: getattr(made, name) for name in stored}


def test_a_clash_raises_or_is_left_out_or_updates():
    article = ArticleFactory(title="Old", content="old")
    article.title, article.content = "New", "new"

    with pytest.raises(IntegrityError), transaction.atomic():
        bulk.insert_objects([article])
    bulk.insert_objects([article], unique=["id"])
    assert Article.objects.get().title == "Old"
    bulk.insert_objects([article], unique=["id"], update=["title"])
    assert Article.objects.values_list("title", "content").get() == ("New", "old")
