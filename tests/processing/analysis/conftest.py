import json
from datetime import timedelta

import pytest
import responses
from django.utils import timezone

from processing.ingest.announcements import announce
from processing.models import Analyser, AnalysisJob
from tests.factories import ArticleFactory

KEY = "sk-sample/key-0123456789"
ENDPOINT = "http://llm.test/v1/chat/completions"
ANSWER = {"summary": "Tides rise.", "key_points": ["Twice"], "tags": ["sea"], "verdict": "relevant"}


def completion(content=None, finish_reason="stop", **answer):
    content = json.dumps(ANSWER | answer) if content is None else content
    return {
        "model": "as the server calls it",
        "choices": [{"message": {"content": content}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20},
    }


class Llm:
    """Gives the `replies` in turn, and after them a good answer."""

    def __init__(self):
        self.replies, self.requests = [], []

    def __call__(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else completion()
        reply = (reply() or completion()) if callable(reply) else reply
        if isinstance(reply, BaseException):
            raise reply
        return (200, {}, json.dumps(reply)) if isinstance(reply, dict) else reply

    @property
    def sent(self):
        return json.loads(self.requests[-1].body)


@pytest.fixture
def llm(db, settings):
    settings.GLEANERY_LLM_URL = "http://llm.test/v1"
    settings.GLEANERY_LLM_MODEL = "tiny"
    settings.GLEANERY_LLM_KEY = KEY
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        mock.add_callback("POST", ENDPOINT, server := Llm())
        yield server


def arrive(**fields):
    article = ArticleFactory(**fields)
    announce([article])
    return article


def let_time_pass():
    """Ends every back-off, rest and lease."""
    past = timezone.now() - timedelta(seconds=1)
    AnalysisJob.objects.exclude(due_at=None).update(due_at=past, leased_until=None)
    Analyser.objects.update(busy_until=past, rests_until=None)
