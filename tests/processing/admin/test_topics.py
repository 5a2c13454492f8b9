import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from processing.ingest import topic_removal
from processing.models import Article, Topic
from processing.models.ranking import Score
from processing.review import decisions
from tests.factories import ArticleFactory, SourceFactory, TopicFactory

ADD = reverse_lazy("admin:processing_topic_add")
MATCHES = reverse_lazy("admin:processing_topic_matches")
LIST = reverse_lazy("admin:processing_topic_changelist")


def page_of(topic):
    return reverse("admin:processing_topic_change", args=[topic.pk])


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


def test_the_delete_page_says_what_becomes_of_the_keywords(editor):
    url = reverse("admin:processing_topic_delete", args=[TopicFactory(keywords=["oats"]).pk])
    assert "keep them as their own" in editor.get(url).text


def test_the_search_is_previewed_and_gathers_once_saved(editor):
    wanted, _ = ArticleFactory(title="<b>Oats</b>"), ArticleFactory(title="Rye")
    preview = editor.get(MATCHES, {"search": "oat"}).text
    assert "1 stored article matches" in preview
    assert "&lt;b&gt;Oats" in preview
    assert "no word in it" in editor.get(MATCHES, {"search": "!\0"}).text
    assert "no word in it" in editor.post(ADD, {"name": "Farm", "search": "!"}).text

    editor.post(page_of(topic := TopicFactory()), {"name": "Farm", "search": "oat"})
    assert topic.memberships.get().article == wanted


def test_the_chart_goes_by_the_scores_before_peoples_own_decisions(editor):
    topic = TopicFactory()
    assert "A chart appears" in editor.get(page_of(topic)).text
    unread, *articles = ArticleFactory.create_batch(11, topic=topic)
    for place, article in enumerate([unread, *articles]):
        Score.objects.create(article=article, scope=topic.pk, value=-place)
    decisions.dismiss(Article.objects.filter(pk=unread.pk), editor.user)
    for place, article in enumerate(articles):
        verdict = "relevant" if place in (0, 1, 5) else "not_relevant"
        decisions.give_verdict(article, editor.user, verdict)

    page = editor.get(page_of(topic)).text
    assert "last 10 decisions, the likeliest 2 held <strong>2 of the 3 relevant" in page
    assert 'points="0,-0 1,-1 2,-2 3,-2 4,-2 5,-2 6,-3 ' in page


def test_a_reviewer_sees_a_topics_page_and_its_waiting_count(reviewer):
    ArticleFactory.create_batch(2, topic=(topic := TopicFactory(name="Oats & rye")))
    assert 'topic=Oats+%26+rye">2</a>' in reviewer.get(LIST).text
    assert "Does the ranking work?" in reviewer.get(page_of(topic)).text


@pytest.mark.parametrize("lookup", ["sources__url__startswith", "prompt__startswith"])
def test_the_list_takes_no_filters(reviewer, lookup):
    assert reviewer.get(LIST, {lookup: "h"}).status_code == 400
