import itertools

import pytest

from processing.network.errors import NetworkError, NotSentError, PrivateAddressError
from processing.network.post import post
from tests.server import Reply


def test_the_body_and_headers_arrive_and_any_status_comes_back(site):
    site["/hook"] = Reply("Busy", 503, headers={"Retry-After": "7"})
    answer = post(site.url("/hook"), b"{}", {"X-Key": "k"}, seconds=5)
    assert (answer.status, answer.body, answer.headers["retry-after"]) == (503, b"Busy", "7")
    [request] = site.requests
    assert (request.method, request.body, request.headers["X-Key"]) == ("POST", b"{}", "k")


def test_a_redirect_is_not_followed_and_an_endless_answer_is_cut(site):
    site["/hook"] = Reply(itertools.repeat(b"x" * 999), 307, headers={"Location": "/next"})
    answer = post(site.url("/hook"), b"{}", {}, seconds=5, most_bytes=10)
    assert (answer.status, answer.body, answer.is_cut) == (307, b"x" * 10, True)
    assert len(site.requests) == 1


def test_a_dripping_answer_meets_the_deadline(site):
    site["/hook"] = Reply(b" " for _ in iter(lambda: site.closing.wait(0.02), True))
    with pytest.raises(NetworkError, match=r"within 0\.2 seconds") as raised:
        post(site.url("/hook"), b"{}", {}, seconds=0.2)
    assert not isinstance(raised.value, NotSentError)


def test_a_private_address_is_refused_unquoted_unless_it_is_the_operator_s(site, settings):
    settings.GLEANERY_ALLOWED_NETWORKS = []
    with pytest.raises(PrivateAddressError, match="GLEANERY_ALLOWED_NETWORKS") as raised:
        post(site.url("/hush"), b"{}", {}, seconds=5)
    assert "127" not in str(raised.value)
    assert not site.requests
    assert post(site.url("/"), b"{}", {}, seconds=5, is_guarded=False).status == 404


@pytest.mark.parametrize("url", ["hush", "ftp://hush/", "http://[hush/", "http:///hush"])
def test_a_bad_address_is_not_repeated(url):
    with pytest.raises(NotSentError, match=r"^The address is not a valid one\.$"):
        post(url, b"{}", {}, seconds=5)


def test_only_gleanery_s_proxy_is_used_and_not_for_a_local_model(new_site, settings, monkeypatch):
    site, proxy, system_proxy = new_site(), new_site(), new_site()
    monkeypatch.setenv("HTTP_PROXY", system_proxy.url())
    settings.GLEANERY_PROXY = proxy.url()
    post(site.url("/hook"), b"{}", {}, seconds=5)
    post(site.url("/model"), b"{}", {}, seconds=5, is_guarded=False)
    heard = [[request.path for request in each.requests] for each in (proxy, site, system_proxy)]
    assert heard == [["/hook"], ["/model"], []]
