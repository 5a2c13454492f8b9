"""What is sent to the model, when, and how often."""

from datetime import timedelta
from unittest.mock import Mock
from uuid import uuid4

import pytest
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from processing.analysis import client, tasks
from processing.analysis.queue import TASK, queue_for_analysis
from processing.analysis.rests import current_rest
from processing.analysis.tasks import analyse_due
from processing.ingest.announcements import announce
from processing.models import Analyser, Analysis, AnalysisJob, Article
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, TopicFactory, UserFactory
from tests.processing.analysis.conftest import KEY, arrive, completion, let_time_pass


def test_a_new_article_gets_a_models_analysis(llm):
    article = arrive()
    assert [queued.func() for queued in OrmQ.objects.all()] == [TASK]

    analyse_due()

    analysis = Analysis.objects.get(article=article)
    assert Findings.of(analysis) == Findings("relevant", "Tides rise.", ["Twice"], ["sea"])
    assert (analysis.model_name, analysis.to_check) == ("tiny", True)
    assert (analysis.prompt_tokens, analysis.completion_tokens) == (100, 20)
    assert llm.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert llm.sent["response_format"]["type"] == "json_schema"


def test_the_receiver_costs_no_query_while_the_analyser_is_off(db, django_assert_num_queries):
    event = Mock(article=ArticleFactory())
    with django_assert_num_queries(0):
        queue_for_analysis(event)
        analyse_due()


def test_many_articles_queue_one_task(llm, django_assert_num_queries):
    arrive()
    articles = ArticleFactory.create_batch(20)
    with django_assert_num_queries(2 * 20):
        for article in articles:
            queue_for_analysis(Mock(article=article))
    assert OrmQ.objects.count() == 1


def test_the_schedule_stands_in_for_a_lost_task(llm):
    assert Schedule.objects.filter(func=TASK).exists()
    arrive()
    OrmQ.objects.all().delete()
    analyse_due()
    arrive()
    assert (Analysis.objects.count(), OrmQ.objects.count()) == (1, 1)


def test_the_old_backlog_is_left_alone(llm):
    ArticleFactory()
    analyse_due()
    assert not llm.requests


def test_a_slice_ends_by_queueing_the_next(llm, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 0)
    arrive(), arrive()
    OrmQ.objects.all().delete()
    analyse_due()
    assert (len(llm.requests), OrmQ.objects.count()) == (1, 1)
    analyse_due()
    assert (len(llm.requests), OrmQ.objects.count()) == (2, 1)


def test_a_request_fits_in_the_tasks_time(llm, settings, monkeypatch):
    settings.GLEANERY_LLM_TIMEOUT = 900
    monkeypatch.setattr(client, "post", post := Mock(wraps=client.post))
    arrive()
    analyse_due()
    assert tasks.SLICE_SECONDS + post.call_args.kwargs["seconds"] < settings.Q_CLUSTER["timeout"]


def test_a_second_worker_does_not_join_in(llm):
    arrive(), arrive()
    seen_by_then = []
    llm.replies = [lambda: analyse_due() or seen_by_then.append(len(llm.requests))]
    analyse_due()
    assert seen_by_then == [1]


def test_hearing_of_an_article_again_costs_nothing(llm):
    article = arrive()
    announce([article])
    analyse_due()
    announce([article])
    analyse_due()
    assert len(llm.requests) == 1


def test_an_undone_analysis_is_neither_paid_for_again_nor_brought_back(llm):
    story = uuid4()
    article = arrive(story=story)
    analyse_due()
    decisions.return_to_queue(article, UserFactory(), seen=Analysis.objects.get().decision)

    announce([Article.objects.get()])
    arrive(story=story)
    let_time_pass()
    analyse_due()

    assert (len(llm.requests), Analysis.objects.count()) == (1, 0)
    assert not AnalysisJob.objects.exclude(due_at=None)


def test_a_story_is_paid_for_once(llm):
    story = uuid4()
    arrive(story=story), arrive(story=story)
    analyse_due()
    assert (len(llm.requests), Analysis.objects.count()) == (1, 2)


def test_what_a_person_has_decided_is_not_sent(llm):
    decisions.give_verdict(arrive(), UserFactory(), "not_relevant")
    analyse_due()
    assert not llm.requests


def test_a_person_who_decides_during_the_request_wins(llm):
    article, user = arrive(), UserFactory()
    llm.replies = [lambda: decisions.give_verdict(article, user, "not_relevant") and None]
    analyse_due()
    assert (Analysis.objects.get().user, Analysis.objects.get().verdict) == (user, "not_relevant")


def test_an_article_may_be_deleted_during_the_request(llm):
    article = arrive()
    llm.replies = [lambda: Article.objects.filter(pk=article.pk).delete() and None]
    analyse_due()
    assert (Analysis.objects.count(), AnalysisJob.objects.count()) == (0, 0)


def test_the_daily_cap_postpones_the_rest_until_tomorrow(llm, settings):
    settings.GLEANERY_LLM_DAILY_TOKENS = 5000
    llm.replies = [completion() | {"usage": {"prompt_tokens": 4400, "completion_tokens": 100}}]
    arrive(), arrive()
    analyse_due()
    arrive()
    analyse_due()
    assert (len(llm.requests), Analyser.load().tokens_spent, OrmQ.objects.count()) == (1, 4500, 1)
    assert "daily cap" in current_rest().cause

    Analyser.objects.update(day=timezone.localdate() - timedelta(days=1))
    analyse_due()
    assert (Analysis.objects.count(), Analyser.load().tokens_spent) == (3, 240)
    assert current_rest() is None


@pytest.mark.parametrize("usage", [None, {}])
def test_a_server_that_counts_no_tokens_is_charged_the_estimate(llm, settings, usage):
    llm.replies = [completion() | {"usage": usage}]
    arrive()
    analyse_due()
    assert Analyser.load().tokens_spent > settings.GLEANERY_LLM_ANSWER_TOKENS


@pytest.mark.parametrize(("reported", "name"), [("served", "served"), ("\0 ", "LLM")])
def test_without_a_configured_name_the_analysis_is_still_a_models(llm, settings, reported, name):
    settings.GLEANERY_LLM_MODEL = ""
    llm.replies = [completion() | {"model": reported}]
    arrive()
    analyse_due()
    assert Analysis.objects.get().model_name == name


def test_the_likeliest_is_analysed_first_though_it_has_only_just_arrived(llm, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE_SECONDS", 0)
    topic = TopicFactory(description="tides")
    _, likeliest, _ = (arrive(title=title, topic=topic) for title in ("Saws", "Tides", "Bees"))
    analyse_due()
    assert Analysis.objects.get().article == likeliest
