import select
import socket
from ipaddress import ip_network

import pytest

from collection.web.client import FEED, PAGE
from collection.web.errors import FetchError, RefusedError
from processing.network import connections
from processing.network.guard import is_allowed
from tests.server import Reply

NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8
    224.0.0.1 255.255.255.255 ::1 :: fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 2002:a00:1:: 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_not_public_are_refused(address):
    assert not is_allowed(address, [])


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_are_allowed(address):
    assert is_allowed(address, [])


def test_a_named_network_is_allowed_and_no_other():
    named = [ip_network("10.1.0.0/16")]
    assert is_allowed("10.1.2.3", named)
    assert is_allowed("::ffff:10.1.2.3", named)
    assert not is_allowed("10.2.0.1", named)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433", "0x7f.0.0.1"])
@pytest.mark.parametrize("policy", [FEED, PAGE], ids=["feed", "page"])
def test_loopback_is_refused_by_default_however_it_is_spelled(web, site, settings, host, policy):
    settings.GLEANERY_ALLOWED_NETWORKS = []
    with pytest.raises(RefusedError, match="GLEANERY_ALLOWED_NETWORKS"):
        web.get(site.url("/").replace("127.0.0.1", host), policy)
    assert not site.requests


@pytest.mark.parametrize(
    ("ours", "hook"), [(connections._Connection, "_new_conn"), (connections._Pool, "ConnectionCls")]
)
def test_nothing_connects_if_urllib3_renames_a_hook(web, settings, monkeypatch, ours, hook):
    settings.GLEANERY_ALLOWED_NETWORKS = []
    monkeypatch.delattr(ours, hook)  # as good as renamed: urllib3 now uses its own
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.raises((FetchError, TypeError), match="guard"):
            web.get(f"http://127.0.0.1:{listener.getsockname()[1]}/", FEED)
        assert not select.select([listener], [], [], 0)[0]


def test_every_hop_of_a_redirect_is_checked(web, site, new_site, settings):
    inner = new_site()

    def narrow_and_redirect(request):
        settings.GLEANERY_ALLOWED_NETWORKS = []
        return Reply(status=302, headers={"Location": inner.url("/")})

    site["/"] = narrow_and_redirect
    with pytest.raises(RefusedError, match="GLEANERY_ALLOWED_NETWORKS"):
        web.get(site.url("/"), FEED)
    assert not inner.requests


def test_only_http_and_https_are_fetched(web, site):
    site["/"] = Reply(status=302, headers={"Location": "file:///no-such-file"})
    for url in ("file:///no-such-file", site.url("/")):
        with pytest.raises(RefusedError, match="http"):
            web.get(url, FEED)


def test_a_proxy_carries_requests_and_the_guard_still_holds(web, site, new_site, settings):
    proxy = new_site()
    proxy["/feed"] = "From the proxy"
    settings.GLEANERY_PROXY = proxy.url()
    assert web.get(site.url("/feed"), FEED).body.size == len("From the proxy")

    settings.GLEANERY_ALLOWED_NETWORKS = []
    with pytest.raises(RefusedError):
        web.get(site.url("/feed"), FEED)
    assert (len(proxy.requests), len(site.requests)) == (1, 0)
