import pytest
from django.core.exceptions import ValidationError
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from processing.ingest.memberships import add_topics
from processing.ingest.storage import replace_text
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Article
from processing.query.filters import ArticleFilter
from processing.search import catch_up, topics
from processing.search.query import validate_search
from tests.factories import AnalysisFactory, ArticleFactory, EventFactory, TopicFactory

pytestmark = pytest.mark.django_db


def titles_in(topic, **more):
    articles = ArticleFilter(topic=topic.name, **more).apply(Article.objects.all())
    return sorted(articles.values_list("title", flat=True))


def change(topic, search):
    topic.search = search
    topic.save()


def test_a_search_gathers_stored_articles_and_later_ones():
    ArticleFactory(title="Past", content="Agents plan.")
    AnalysisFactory(article__title="Decided", article__content="An agentic tool.")
    ArticleFactory(title="Travel", content="A travel agent.")
    topic = TopicFactory(search="agent* -travel")
    ProcessScrapedArticleUseCase().execute_many(
        [EventFactory(title="Future", content="One agent."), EventFactory(title="Other")]
    )

    assert titles_in(topic) == ["Decided", "Future", "Past"]
    assert titles_in(topic, status="awaiting") == ["Future", "Past"]
    assert not Article.objects.filter(topic=topic).exists()


def test_a_changed_search_lets_go_of_what_no_source_listed():
    topic = TopicFactory(search="otter")
    ArticleFactory(title="First", content="otter", topic=topic)
    listed = ArticleFactory(title="Listed", content="otter")
    ArticleFactory(title="Matched", content="otter")
    ArticleFactory(title="Heron", content="heron")
    catch_up()
    add_topics([(listed.pk, topic.pk)])

    change(topic, "heron")
    assert titles_in(topic) == ["First", "Heron", "Listed"]
    change(topic, "")
    assert titles_in(topic) == ["First", "Listed"]


def test_an_article_moves_with_its_text():
    otters, herons = TopicFactory(search="otter"), TopicFactory(search="heron")
    article = ArticleFactory(title="Note", content="otter")
    catch_up()
    assert titles_in(otters) == ["Note"]

    replace_text(EventFactory(url=article.url, title="Note", content="heron"))
    catch_up()

    assert (titles_in(otters), titles_in(herons)) == ([], ["Note"])


def test_workers_finish_a_large_topic(monkeypatch):
    monkeypatch.setattr(topics, "ARTICLES_AT_ONCE", 2)
    ArticleFactory.create_batch(3, title="Otter")
    ArticleFactory.create_batch(5, title="Heron")
    topic = TopicFactory(search="otter")
    topics.gather(topic.pk)
    assert titles_in(topic) == ["Otter"] * 3

    change(topic, "heron")
    while queued := OrmQ.objects.first():
        queued.delete()
        import_string(queued.func())(*queued.args())

    assert titles_in(topic) == ["Heron"] * 5


@pytest.mark.parametrize("typed", ["?!", " OR ".join(f"word{n}" for n in range(101))])
def test_a_search_that_would_not_be_read_whole_is_refused(typed):
    with pytest.raises(ValidationError):
        validate_search(typed)
