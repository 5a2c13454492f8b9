"""The analyser against a real server on loopback, and in a real cluster."""

import json
import socket
import ssl

import pytest
import trustme
from django_q.models import Success

from processing.analysis.queue import TASK
from processing.analysis.tasks import analyse_due
from processing.models import Analyser, Analysis, FailedTask
from processing.network.transport import tls_context
from tests.processing.analysis.conftest import arrive, completion
from tests.running import launch, wait_until
from tests.server import Reply

PATH = "/v1/chat/completions"


@pytest.fixture
def server(site, settings):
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
    assert "within 0.2 seconds" in FailedTask.objects.get().cause


def test_a_server_that_is_down_is_named_and_costs_nothing(db, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.GLEANERY_LLM_URL = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        arrive()
        analyse_due()
    assert "cannot be reached" in FailedTask.objects.get().cause
    assert Analyser.load().tokens_spent == 0


def test_a_local_server_is_not_asked_through_a_proxy(db, server, new_site, settings, monkeypatch):
    proxy = new_site()
    settings.GLEANERY_PROXY = proxy.url()
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url())
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    server[PATH] = json.dumps(completion())
    arrive()
    analyse_due()
    assert (Analysis.objects.count(), proxy.requests) == (1, [])


def test_a_private_authority_is_trusted_through_ssl_cert_file(
    db, site, settings, monkeypatch, tmp_path, request
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    tls_context.cache_clear()
    request.addfinalizer(tls_context.cache_clear)
    site.use_tls(context)
    site[PATH] = json.dumps(completion())
    settings.GLEANERY_LLM_URL = site.url("/v1")
    arrive()
    analyse_due()
    assert Analysis.objects.exists()
