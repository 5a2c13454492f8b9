from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection

from collection.models import ListedEntry
from processing.ingest import topic_removal
from processing.ingest.use_cases import ProcessScrapedArticleUseCase
from processing.models import Article, Topic
from processing.query import memberships
from processing.query.filters import ArticleFilter
from processing.query.memberships import source_names, topic_names, waiting_by_topic
from processing.stories import detach
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    EventFactory,
    OriginFactory,
    SourceFactory,
    TopicFactory,
)

pytestmark = pytest.mark.django_db

execute = ProcessScrapedArticleUseCase().execute


def kept(**values):
    return list(ArticleFilter(**values).apply(Article.objects.all()))


def list_again(article, source, topic=None):
    execute(EventFactory(url=article.url, source=source, topic_id=topic and topic.pk))


def migration(app, name):
    [found] = apps.get_app_config(app).module.__path__
    [path] = Path(found).glob(f"migrations/*_{name}.py")
    return import_module(f"{app}.migrations.{path.stem}")


def test_an_article_belongs_to_each_source_that_lists_it_and_to_their_topics():
    article = ArticleFactory(origin__name="Zeta", topic=TopicFactory(name="Language"))
    people = TopicFactory(name="Authors")

    list_again(article, "Alpha", people)
    list_again(article, "Alpha", people)

    assert kept(source="Alpha") == kept(source="Zeta") == [article]
    assert kept(topic="Authors", source="Zeta") == kept(topic="Language") == [article]
    assert source_names([article.pk]) == {article.pk: ["Zeta", "Alpha"]}
    assert topic_names([article.pk]) == {article.pk: ["Language", "Authors"]}
    assert Article.objects.get().topic.name == "Language"


def test_an_article_with_only_a_further_topic_is_not_without_one():
    article = ArticleFactory()
    list_again(article, "Another", TopicFactory())
    assert kept(topic="(none)") == []


def test_sources_of_one_name_list_a_shared_article_once():
    article = ArticleFactory(origin__name="Twin")
    execute(EventFactory(url=article.url, origin_id=OriginFactory(name="Twin").pk))
    assert kept(source="Twin") == [article]


def test_every_queue_of_an_article_follows_its_analysis():
    article, topic = ArticleFactory(), TopicFactory()
    list_again(article, "Another", topic)

    analysis = AnalysisFactory(article=article)
    assert kept(status="awaiting", topic=topic.name) == []
    assert waiting_by_topic() == {topic.pk: 0, None: 0}

    analysis.delete()
    assert kept(status="awaiting", topic=topic.name, source="Another") == [article]


def test_a_changed_first_topic_is_followed():
    old, new = TopicFactory.create_batch(2)
    article = ArticleFactory(topic=old)
    Article.objects.update(topic=new)
    assert (kept(topic=old.name), kept(topic=new.name)) == ([], [article])


def test_waiting_stories_are_counted_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(memberships, "MOST_COUNTED", 2)
    small, large = TopicFactory.create_batch(2)
    copy = ArticleFactory(topic=small, story=ArticleFactory(topic=small).story)
    ArticleFactory.create_batch(5, topic=large)
    ArticleFactory()
    assert waiting_by_topic() == {small.pk: 1, large.pk: 3, None: 1}
    detach(copy)
    assert waiting_by_topic()[small.pk] == 2


def test_deleting_a_topic_leaves_its_articles_their_other_topics(monkeypatch):
    monkeypatch.setattr(topic_removal, "ARTICLES_AT_ONCE", 1)
    doomed, other = TopicFactory.create_batch(2)
    articles = [ArticleFactory(topic=other), ArticleFactory(topic=other)]
    for article in articles:
        list_again(article, "Another", doomed)

    assert [topic_removal.remove_topic(doomed.pk) for _ in range(2)] == [False, True]
    assert list(topic_names([a.pk for a in articles]).values()) == [[other.name]] * 2


@pytest.mark.parametrize("name", ["null", "NULL", " (None)"])
def test_a_topic_cannot_take_a_name_that_stands_for_none(name):
    with pytest.raises(ValidationError, match="stands for no topic"):
        Topic(name=name).full_clean()


def test_an_upgrade_renames_such_topics():
    for name in ("Null", "null 1", "(none)"):
        TopicFactory(name=name)
    migration("processing", "first_memberships").rename_reserved_topics(apps, None)
    assert set(Topic.objects.values_list("name", flat=True)) == {"Null 2", "null 1", "(none) 1"}


def test_an_upgrade_adds_articles_to_the_sources_that_had_kept_them():
    article, topic = ArticleFactory(origin__name="First", content="On wheat."), TopicFactory()
    for state, source in [
        ("duplicate", SourceFactory(source="Feed", topic=topic)),
        ("filtered", SourceFactory()),
        ("duplicate", SourceFactory(source="Wheat", source_type="blog", keywords=["wheat"])),
        ("duplicate", SourceFactory(source_type="blog", keywords=["barley"])),
    ]:
        ListedEntry.objects.create(
            source=source, url_hash=article.url_hash, state=state, link_key=1
        )

    editor = SimpleNamespace(connection=connection)
    migration("collection", "further_memberships").join(apps, editor)

    assert source_names([article.pk])[article.pk] == ["First", "Feed", "Wheat"]
    assert kept(topic=topic.name, status="awaiting") == [article]
