"""The browser has no network of its own. Only 127.0.0.1 is allowed here, and 127.0.0.2 listens."""

import select
import socket
from ipaddress import ip_network

import pytest

from collection.models import ScraperSetting
from collection.web.errors import FetchError, RefusedError, RobotsError
from tests.collection.web.browser.app import script
from tests.collection.web.browser.pages import TEXT, scripted
from tests.server import Reply

MARKUP = """<link rel="preconnect" href="$OUT"><link rel="dns-prefetch" href="$OUT">
<link rel="prefetch" href="$OUT/a"><link rel="preload" as="script" href="$OUT/b">
<link rel="stylesheet" href="$OUT/c"><link rel="icon" href="$OUT/d">
<link rel="manifest" href="$OUT/e"><script async src="$OUT/f"></script><img src="$OUT/g">
<iframe src="$OUT/h"></iframe><iframe src="/away"></iframe><object data="$OUT/i"></object>
<iframe sandbox="allow-scripts" srcdoc="<script>fetch('$OUT/j')</script>"></iframe>
<video autoplay src="$OUT/k"></video><form target="_blank" method="post" action="$OUT/l"></form>
<script type="speculationrules">{"prefetch": [{"urls": ["$OUT/m"]}],
    "prerender": [{"urls": ["/away"]}]}</script>"""
SOCKETS = """fetch("$OUT/n").catch(() => {}); new WebSocket("$OUT/o".replace("http", "ws"));
new EventSource("$OUT/p");
try { new WebTransport("https://$UDP/").ready.catch(() => {}); } catch {}"""
SCRIPT = f"""{SOCKETS}
fetch("/away").catch(() => {{}}); navigator.sendBeacon("$OUT/q");
import("$OUT/r").catch(() => {{}});
window.open("$OUT/s"); document.forms[0].submit();
new Worker("/worker.js"); new SharedWorker("/worker.js");
navigator.serviceWorker.register("/worker.js");
const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:$UDP"}},
    {{urls: "turn:$TCP?transport=tcp", username: "a", credential: "b"}}]}});
peer.createDataChannel("c"); await peer.setLocalDescription();
await sleep(900); show();"""


class Outsider:
    """Hears any connection or datagram, whether or not a request follows."""

    def __init__(self, tcp, udp):
        self._sockets = {"$TCP": tcp, "$UDP": udp}

    def name_in(self, text):
        text = text.replace("$OUT", "http://$TCP")
        for mark, listener in self._sockets.items():
            text = text.replace(mark, "{}:{}".format(*listener.getsockname()))
        return text

    def heard(self):
        ready = select.select(self._sockets.values(), [], [], 0)[0]
        return [mark for mark, listener in self._sockets.items() if listener in ready]


@pytest.fixture
def outsider(settings):
    settings.GLEANERY_ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        try:
            tcp.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("This system's loopback has only one address.")
        udp.bind(("127.0.0.2", 0))
        tcp.listen()
        yield Outsider(tcp, udp)


def test_nothing_reaches_a_server_outside_the_allowed_network(render, site, outsider):
    site["/"] = outsider.name_in(scripted(SCRIPT, MARKUP))
    site["/worker.js"] = script(outsider.name_in(f'{SOCKETS}; fetch("/from-worker");'))
    site["/away"] = Reply(status=302, headers={"Location": outsider.name_in("$OUT/t")})

    assert render(site.url("/")).text == TEXT

    assert outsider.heard() == []
    assert site.hits("/away")
    assert site.hits("/from-worker")
    assert all(request.headers["User-Agent"].startswith("Gleanery/") for request in site.requests)


@pytest.mark.slow
def test_a_script_that_leaves_the_page_meets_the_guard_and_robots(render, site, outsider):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/away"] = Reply(status=302, headers={"Location": outsider.name_in("$OUT/")})
    for target, error in [("/away", RefusedError), ("/private", RobotsError)]:
        site["/"] = scripted(f'location = "{target}"')
        with pytest.raises(error):
            render(site.url("/"))
    assert outsider.heard() == []
    assert not site.hits("/private")


@pytest.mark.slow
def test_files_are_neither_read_nor_saved(render, site, tmp_path, impatient):
    (own_file := tmp_path / "page.html").write_text(scripted("show()"))
    site["/to-file"] = Reply(status=302, headers={"Location": own_file.as_uri()})
    site["/save"] = Reply(b"\0\1", content_type="application/octet-stream")
    for target in (own_file.as_uri(), "/save"):
        site["/"] = scripted(f'location = "{target}"')
        assert not render(site.url("/")).has_article
    site["/"] = scripted('location = "/to-file"')
    with pytest.raises(FetchError, match="not a web page"):
        render(site.url("/"))


def test_secrets_serve_only_the_source_s_own_pages_and_stay_there(render, site, new_site):
    other = new_site()
    source = ScraperSetting(url=site.url("/"))
    source.set_secret_headers({"X-Key": "hush"})
    site["/away"] = Reply(status=302, headers={"Location": other.url("/landing")})
    site["/"] = scripted('await fetch("/own"); await fetch("/away").catch(() => {}); show()')
    other["/"] = scripted(f'await fetch("{site.url("/foreign")}").catch(() => show())')

    render(site.url("/"), source)
    assert render(other.url("/"), source).text == TEXT  # the answer was withheld, as CORS demands

    assert site.hits("/own")[0].headers["X-Key"] == "hush"
    assert other.hits("/landing")
    assert not any(each.headers["X-Key"] for each in [*other.requests, site.hits("/foreign")[0]])


@pytest.mark.slow
def test_sources_share_no_cookies_or_storage(render, site):
    site["/"] = scripted("""await fetch(`/report?seen=${localStorage.seen ?? "no"}`);
        localStorage.seen = "yes"; show()""")
    site["/report"] = Reply(headers={"Set-Cookie": "seen=yes"})
    first, second = (ScraperSetting(pk=number, url=site.url("/")) for number in (1, 2))

    for source in (first, first, second):
        render(site.url("/"), source)

    reports = [(each.query["seen"], each.headers["Cookie"]) for each in site.hits("/report")]
    assert reports == [("no", None), ("yes", "seen=yes"), ("no", None)]


@pytest.mark.slow
def test_a_pause_that_an_api_asks_for_holds_and_the_article_is_tried_again(render, site, impatient):
    site["/"] = scripted('await fetch("/api"); await fetch("/api")')
    site["/api"] = Reply(status=429, headers={"Retry-After": "600"})
    with pytest.raises(FetchError, match="429") as raised:
        render(site.url("/"))
    assert not raised.value.permanent
    assert len(site.hits("/api")) == 1
