"""Replies in the shapes that hosted and local servers really send."""

import json

import pytest

from processing.analysis.rests import FAILURES_TOLERATED, current_rest
from processing.analysis.tasks import analyse_due
from processing.models import Analyser, Analysis, AnalysisJob, FailedTask
from tests.processing.analysis.conftest import ANSWER, arrive, completion, let_time_pass

TEXT = json.dumps(ANSWER)
DRAFT = json.dumps(ANSWER | {"summary": "A draft."})


def error(status, **fields):
    return status, {}, json.dumps({"error": fields})


GEMINI_BAD_KEY = (400, {}, json.dumps([{"error": {"code": 400, "message": "API key not valid."}}]))
ANTHROPIC_NO_CREDIT = error(400, type="invalid_request_error", message="Your credit is too low.")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (GEMINI_BAD_KEY, "The LLM server answered 400. API key not valid."),
        (ANTHROPIC_NO_CREDIT, "The LLM server answered 400. Your credit is too low."),
        ((404, {}, '{"error": "no model"}'), "The LLM server answered 404. no model"),
        (completion('{"summary": "Ti', "length"), "The model's answer was cut off."),
        (completion(f"<think>Perhaps {DRAFT}", "length"), "The model's answer was cut off."),
    ],
    ids=["bad key", "no credit", "no model", "cut off", "cut off while thinking"],
)
def test_what_fails_for_every_article_rests_the_analyser_and_costs_no_attempt(llm, reply, cause):
    llm.replies = [reply] * 100
    for _ in range(6):
        arrive()
    analyse_due()
    analyse_due()
    assert len(llm.requests) == FAILURES_TOLERATED + 1
    assert current_rest().cause.startswith(cause)

    for _ in range(8):
        let_time_pass()
        analyse_due()
    assert len(llm.requests) == FAILURES_TOLERATED + 1 + 8
    assert not AnalysisJob.objects.exclude(attempts=0)

    llm.replies = []
    let_time_pass()
    analyse_due()
    assert (Analysis.objects.count(), current_rest()) == (6, None)


def test_thinking_that_only_the_total_counts_is_charged(llm):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 700}
    llm.replies = [completion() | {"usage": usage}]
    arrive()
    analyse_due()
    assert (Analyser.load().tokens_spent, Analysis.objects.get().completion_tokens) == (700, 600)


@pytest.mark.parametrize(
    "content",
    [
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]},
            {"type": "text", "text": TEXT[:20]},
            {"type": "text", "text": TEXT[20:]},
        ],
        f"<think>\nIt wants {DRAFT}, or {{so}}.\n</think>\n\n{TEXT}",
        f"It wants {DRAFT}.</think>```json\n{TEXT}\n```",
        json.dumps(ANSWER | {"key_points": ["Models close with </think>"]}),
    ],
    ids=["parts", "think block", "no opening tag", "tag in the answer"],
)
def test_the_answer_is_told_from_the_thinking(llm, content):
    llm.replies = [completion(content)]
    arrive()
    analyse_due()
    assert Analysis.objects.get().summary == ANSWER["summary"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            {"choices": [{"message": {"content": None, "refusal": "No."}}]},
            "refused the article. No.",
        ),
        (completion("", "refusal"), "The model refused the article."),
        (completion('{"sum', "content_filter"), "content filter stopped the answer"),
        ({"choices": [{"finish_reason": "content_filter: OTHER"}]}, "(content_filter: OTHER)"),
        (error(400, code="content_filter", message="Hate"), "filter stopped the article: Hate"),
        (
            error(403, code=403, message="Violence", metadata={"flagged_input": "The text"}),
            "moderation refused the article: Violence",
        ),
    ],
    ids=["OpenAI", "Anthropic", "filtered answer", "Gemini", "Azure", "OpenRouter"],
)
def test_a_refused_article_has_its_own_cause_and_is_not_sent_again(llm, reply, cause):
    llm.replies = [reply]
    arrive()
    analyse_due()
    let_time_pass()
    analyse_due()
    failure = FailedTask.objects.get()
    assert cause in failure.cause
    assert (len(llm.requests), failure.next_try_at) == (1, None)


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_the_query_of_the_base_url_is_kept(llm, settings, path):
    settings.GLEANERY_LLM_URL = f"http://llm.test{path}?api-version=2024-10-21"
    arrive()
    analyse_due()
    assert llm.requests[0].url == "http://llm.test/v1/chat/completions?api-version=2024-10-21"


def test_the_schema_has_no_limits_which_anthropic_rejects(llm):
    arrive()
    analyse_due()
    assert '"max' not in json.dumps(llm.sent["response_format"])
