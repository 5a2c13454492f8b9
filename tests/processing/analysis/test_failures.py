from datetime import timedelta

import pytest
import requests
from django.utils import timezone

from processing.analysis import retry
from processing.analysis.jobs import MAX_ATTEMPTS
from processing.analysis.rests import FAILURES_TOLERATED, current_rest
from processing.analysis.tasks import analyse_due
from processing.ingest.announcements import announce
from processing.models import Analyser, Analysis, Article, FailedTask, Stage
from processing.review import decisions
from tests.factories import UserFactory
from tests.processing.analysis.conftest import KEY, arrive, completion, let_time_pass

BROKEN = completion("{not json")


@pytest.mark.parametrize(
    ("reply", "cause", "billed"),
    [
        ((429, {}, "Slow down"), "answered 429. Slow down", False),
        ((429, {"Retry-After": "soon"}, ""), "answered 429", False),
        ((400, {}, "Too long\0"), "answered 400. Too long", False),
        ((404, {}, '{"error": {"message": "No such model"}}'), "404. No such model", False),
        ((401, {}, f"Bad key {KEY[:16]}…"), "Check GLEANERY_LLM_KEY", False),
        ((500, {}, f"Sent: {KEY}"), "Sent: [key]", False),
        ((307, {"Location": "http://other.test/"}, ""), "answered 307", False),
        (requests.ConnectionError(KEY), "gave no answer", True),
        ((200, {}, f"<html>{KEY}"), "not a chat completion", True),
        ((200, {}, " " * 3_000_000), "too large", True),
        ({"choices": []}, "not a chat completion", True),
        (BROKEN, "not the JSON", True),
        (completion(verdict="perhaps"), "not the JSON", True),
        (completion('{"summary": "Ti', "length"), "cut off", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_logged_and_tried_again_later(llm, caplog, reply, cause, billed):
    llm.replies = [reply]
    arrive()
    analyse_due()
    analyse_due()

    failure = FailedTask.objects.get(stage=Stage.ANALYSE)
    assert cause in failure.cause
    assert KEY[:12] not in failure.cause + caplog.text
    assert (len(llm.requests), Article.objects.get().awaiting) == (1, True)
    assert bool(Analyser.load().tokens_spent) == billed

    let_time_pass()
    analyse_due()
    assert (Analysis.objects.count(), FailedTask.objects.unresolved().count()) == (1, 0)


def test_a_key_that_cannot_be_sent_is_not_repeated(llm, settings):
    settings.GLEANERY_LLM_KEY = "secret\nkey…"
    arrive()
    analyse_due()
    assert (
        FailedTask.objects.get().cause == "GLEANERY_LLM_KEY holds a character that cannot be sent."
    )


def test_attempts_run_out_until_someone_asks_for_a_retry(llm):
    llm.replies = [BROKEN] * MAX_ATTEMPTS
    article = arrive()
    for _ in range(MAX_ATTEMPTS + 2):
        analyse_due()
        announce([article])
        let_time_pass()
    assert (len(llm.requests), FailedTask.objects.get().next_try_at) == (MAX_ATTEMPTS, None)

    assert retry([article.url_hash]) == 1
    analyse_due()
    assert Analysis.objects.count() == 1
    assert retry([article.url_hash]) == 0


def test_attempts_that_never_end_count_too(llm):
    llm.replies = [SystemExit()] * (MAX_ATTEMPTS + 1)  # how django-q2 ends a task that overruns
    arrive()
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            analyse_due()
        let_time_pass()
    analyse_due()
    failure = FailedTask.objects.get()
    assert (failure.cause, failure.next_try_at) == ("The last attempt was interrupted.", None)


def test_failures_add_up_across_tasks_and_even_a_last_attempt_is_given_back(llm):
    llm.replies = [(503, {}, "")] * (MAX_ATTEMPTS + FAILURES_TOLERATED)
    arrive()
    for _ in range(MAX_ATTEMPTS):
        analyse_due()
        let_time_pass()
    for _ in range(FAILURES_TOLERATED):
        assert current_rest() is None
        arrive()
        analyse_due()
    assert current_rest().until

    let_time_pass()
    analyse_due()
    assert Analysis.objects.count() == FAILURES_TOLERATED + 1


def test_articles_that_always_fail_do_not_hold_up_the_others(llm):
    def by_the_text():
        return BROKEN if "Poison" in llm.sent["messages"][1]["content"] else None

    llm.replies = [by_the_text] * 20
    sound = arrive()
    for _ in range(FAILURES_TOLERATED + 1):
        arrive(title="Poison")
    analyse_due()
    let_time_pass()
    analyse_due()
    assert Analysis.objects.get().article == sound


def test_retry_ends_a_rest(llm):
    llm.replies = [(429, {"Retry-After": "3600"}, "")]
    article = arrive()
    analyse_due()
    retry([article.url_hash])
    analyse_due()
    assert Analysis.objects.exists()


def test_retry_after_rests_the_whole_analyser(llm):
    llm.replies = [(429, {"Retry-After": "3600"}, "")]
    arrive(), arrive()
    analyse_due()
    analyse_due()
    assert len(llm.requests) == 1
    assert current_rest().until > timezone.now() + timedelta(minutes=50)


def test_a_persons_decision_resolves_the_failure(llm):
    llm.replies = [BROKEN]
    article = arrive()
    analyse_due()
    decisions.give_verdict(article, UserFactory(), "relevant")
    analyse_due()
    assert FailedTask.objects.get().resolved_at


def test_a_server_that_wants_the_newer_name_for_the_limit_gets_it(llm):
    llm.replies = [(400, {}, "Use 'max_completion_tokens' instead.")]
    arrive()
    analyse_due()
    assert {"max_tokens", "max_completion_tokens"} & llm.sent.keys() == {"max_completion_tokens"}
    assert Analysis.objects.exists()
