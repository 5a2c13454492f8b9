"""The analyser against a real server on loopback, and in a real cluster."""

import json

import pytest
from django_q.models import Success

from processing.analysis.queue import TASK
from processing.analysis.tasks import analyse_due
from processing.models import Analysis, FailedTask
from tests.processing.analysis.conftest import arrive, completion
from tests.running import launch, wait_until
from tests.server import Reply, _Handler

PATH = "/v1/chat/completions"


@pytest.fixture
def server(site, settings, monkeypatch):
    def answer_post(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.do_GET()

    monkeypatch.setattr(_Handler, "do_POST", answer_post, raising=False)
    settings.GLEANERY_LLM_URL = site.url("/v1")
    return site


def test_a_cluster_analyses_what_arrives(transactional_db, server):
    server[PATH] = Reply(json.dumps(completion()), content_type="application/json")
    for _ in range(5):
        arrive()
    environment = {"GLEANERY_LLM_URL": server.url("/v1"), "GLEANERY_LLM_KEY": "sk-sample"}
    cluster = launch("qcluster", environment=environment)
    try:
        wait_until(Success.objects.filter(func=TASK).exists)
    finally:
        cluster.terminate()
        log = "".join(cluster.communicate())
    assert Analysis.objects.count() == len(server.hits(PATH)) == 5
    assert server.requests[0].headers["Authorization"] == "Bearer sk-sample"
    assert "sk-sample" not in log


@pytest.mark.parametrize("pause", [0.01, 60], ids=["drips", "stalls"])
def test_a_reply_that_never_ends_is_a_time_out(db, server, settings, pause):
    def spaces():
        yield b" "
        while not server.closing.wait(pause):
            yield b" "

    settings.GLEANERY_LLM_TIMEOUT = 0.2
    server[PATH] = Reply(spaces())
    arrive()
    analyse_due()
    assert "did not answer within 0.2 seconds" in FailedTask.objects.get().cause
