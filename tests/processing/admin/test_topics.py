import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from processing.ingest import topic_removal
from processing.models import Article, Topic
from tests.factories import ArticleFactory, SourceFactory, TopicFactory

ADD = reverse_lazy("admin:processing_topic_add")
LIST = reverse_lazy("admin:processing_topic_changelist")


def test_keywords_are_typed_as_text(editor):
    editor.post(ADD, {"name": "Farm", "keywords": "oats, twin*\r\n-sponsored"})
    assert Topic.objects.get().keywords == ["oats", "twin*", "-sponsored"]
    assert "oats, twin*, -sponsored" in editor.get(LIST).text


def test_a_name_is_taken_in_any_letter_case(editor):
    TopicFactory(name="Öl")
    assert "already has this name" in editor.post(ADD, {"name": "öL"}).text


@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_a_topic_keeps_its_articles_without_reading_them(editor, from_the_list):
    topic = TopicFactory()
    source = SourceFactory(topic=topic)
    ArticleFactory.create_batch(3, topic=topic)
    url = LIST if from_the_list else reverse("admin:processing_topic_delete", args=[topic.pk])
    choice = {"action": "delete_selected", "_selected_action": topic.pk} if from_the_list else {}
    with CaptureQueriesContext(connection) as queries:
        assert "articles and sources stay" in editor.post(url, choice).text
        editor.post(url, choice | {"post": "yes"})
    assert not any('"processing_article"."title"' in query["sql"] for query in queries)
    assert not Topic.objects.exists()
    assert Article.objects.filter(topic=None).count() == 3
    source.refresh_from_db()
    assert source.topic is None


def test_workers_finish_deleting_a_large_topic(
    editor, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(topic_removal, "ARTICLES_AT_ONCE", 2)
    topic, other = TopicFactory.create_batch(2)
    SourceFactory(topic=topic)
    ArticleFactory.create_batch(5, topic=topic)
    ArticleFactory(topic=other)
    url = reverse("admin:processing_topic_delete", args=[topic.pk])
    with django_capture_on_commit_callbacks(execute=True):
        assert "stays listed" in editor.post(url, {"post": "yes"}, follow=True).text
    assert not topic.sources.exists()

    while queued := OrmQ.objects.first():
        with django_capture_on_commit_callbacks(execute=True):
            import_string(queued.func())(*queued.args())
        queued.delete()
    assert Topic.objects.get() == other
    assert Article.objects.filter(topic=None).count() == 5
