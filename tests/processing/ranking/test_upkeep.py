"""When workers learn and score, and what becomes of the scores."""

from datetime import timedelta
from unittest.mock import DEFAULT, Mock
from uuid import UUID

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from processing.ingest.memberships import add_topics
from processing.ingest.topic_removal import remove_topic
from processing.models.ids import uuid7
from processing.models.ranking import WITHOUT_TOPIC, RankingLease, Score, WalkStep
from processing.ranking import learner, tasks, upkeep
from processing.ranking.tasks import keep_up
from processing.review import decisions
from tests.factories import ArticleFactory, TopicFactory, UserFactory
from tests.processing.ranking.conftest import queue, score_of
from tests.running import wait_until


@pytest.fixture
def learn(monkeypatch):
    monkeypatch.setattr(upkeep, "learn", spy := Mock(wraps=learner.learn))
    monkeypatch.setattr(tasks, "LONGEST_PAUSE", 0)
    return spy


def test_it_learns_again_only_where_something_has_changed(stock, judge, learn):
    articles = stock(TopicFactory(description="bees"))
    stock(other := TopicFactory(description="saws"))
    keep_up(), keep_up()
    assert learn.call_count == 2

    judge(articles["pumps"][0])
    keep_up()
    assert learn.call_count == 3

    other.description = "pumps"
    other.save()
    keep_up()
    assert learn.call_count == 4


def test_a_new_article_is_scored_as_its_twin_was_without_learning(stock, learn):
    twin = stock(topic := TopicFactory(description="bees"))["bees"][0]
    keep_up()
    new = ArticleFactory(title=twin.title, content="", topic=topic, origin=twin.origin)
    keep_up()
    assert (score_of(new).value, learn.call_count) == (score_of(twin).value, 1)

    stock(topic)
    keep_up()
    assert learn.call_count == 2


def test_decisions_queue_one_task_and_learn_nothing_themselves(
    stock, judge, learn, django_capture_on_commit_callbacks
):
    articles = stock()
    keep_up()
    with django_capture_on_commit_callbacks(execute=True):
        judge(articles["bees"][0]), judge(articles["bees"][1])
    assert [queued.func() for queued in OrmQ.objects.all()] == [f"{tasks.__name__}.keep_up"]
    assert not learn.called


def test_a_decision_made_while_it_learns_keeps_its_score_and_is_learned_next(stock, judge, learn):
    articles = stock(TopicFactory(description="bees"))
    keep_up()
    late = articles["saws"][0]
    before = score_of(late).value
    judge(articles["saws"][1])

    learn.side_effect = lambda examples: judge(late) and DEFAULT
    keep_up()
    assert (score_of(late).value, OrmQ.objects.count()) == (before, 1)

    learn.side_effect = None
    keep_up()
    assert (score_of(late).value, learn.call_count) == (before, 3)


def test_learning_that_was_cut_short_is_done_again(stock, judge, learn):
    judge(stock()["saws"][0])
    learn.side_effect = SystemExit  # how django-q2 ends a task that overruns
    with pytest.raises(SystemExit):
        keep_up()
    learn.side_effect = None
    keep_up()
    assert "saws" in queue()[0].title.lower()


def test_one_worker_ranks_at_a_time(stock, learn):
    stock(TopicFactory(description="bees"))
    RankingLease.objects.create(pk=1, until=timezone.now() + timedelta(minutes=1))
    keep_up()
    assert not learn.called


def test_a_slice_ends_by_queueing_the_next(stock, learn, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 0)
    stock(TopicFactory(description="bees")), stock(TopicFactory(description="saws"))
    keep_up()
    assert (learn.call_count, OrmQ.objects.count()) == (1, 1)
    keep_up()
    assert learn.call_count == 2


def test_a_long_queue_is_scored_in_several_goes(stock, monkeypatch):
    monkeypatch.setattr(upkeep, "NEWEST_SCORED", 5)
    stock(topic := TopicFactory(description="bees"))
    keep_up()
    assert Score.objects.filter(scope=topic.pk).count() == 5
    keep_up()
    assert Score.objects.filter(scope=topic.pk).count() == 9


def test_taking_back_the_only_verdict_leaves_the_queue_unranked(stock, judge):
    article = stock()["saws"][0]
    analysis = judge(article)
    keep_up()
    decisions.return_to_queue(article, UserFactory(), seen=analysis.decision)
    keep_up()
    assert not Score.objects.exists()


def test_the_whole_queue_takes_the_best_score_among_an_articles_topics(stock):
    bees, saws = TopicFactory(description="bees"), TopicFactory(description="saws")
    article, _ = stock(bees)["saws"][0], stock(saws)
    add_topics([(article.pk, saws.pk)])
    keep_up()
    assert score_of(article).value == score_of(article, saws.pk).value

    remove_topic(saws.pk)
    keep_up()
    assert score_of(article).value == score_of(article, bees.pk).value
    assert not Score.objects.filter(scope=saws.pk)


def test_an_article_that_gains_a_topic_is_ranked_by_it_alone(stock, judge):
    articles = stock()
    judge(articles["saws"][0])
    keep_up()
    add_topics([(articles["saws"][1].pk, TopicFactory().pk)])
    keep_up()
    assert score_of(articles["saws"][1], WITHOUT_TOPIC) is score_of(articles["saws"][1]) is None


def test_only_old_walks_are_forgotten(db):
    for walk in (UUID(int=1), recent := uuid7()):
        WalkStep.objects.create(walk=walk, position=1, article_id=uuid7())
    keep_up()
    assert WalkStep.objects.get().walk == recent


@pytest.mark.slow
def test_a_real_worker_learns_from_a_decision(launch, stock, judge):
    articles = stock()
    keep_up()
    launch("qcluster")
    judge(articles["saws"][0])
    wait_until(lambda: set(queue()[:2]) == set(articles["saws"][1:]))
