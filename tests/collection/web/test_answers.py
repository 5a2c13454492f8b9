"""Answers as servers really send them."""

import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from collection.models import Reason
from collection.web.client import FEED, PAGE
from collection.web.errors import FetchError
from tests.server import Reply


@contextmanager
def raw_server(answer):
    """Sends what `answer(path)` yields for each request, on connections that are kept open."""

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as client:
                    while request := client.recv(9999):
                        for part in answer(request.split()[1]):
                            client.sendall(part)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def ok(body):
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def test_each_page_gets_its_own_answer_after_early_hints(web):
    def answer(path):
        yield b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
        threading.Event().wait(0.05)
        yield ok(path)

    with raw_server(answer) as origin:
        bodies = [web.get(f"{origin}/{n}", FEED).body.getvalue() for n in range(3)]
    assert bodies == [b"/0", b"/1", b"/2"]


def test_an_answer_that_came_too_late_is_not_taken_for_the_next(web, settings):
    gave_up = threading.Event()

    def answer(path):
        if path == b"/slow":
            gave_up.wait()
        yield ok(path)

    with raw_server(answer) as origin:
        settings.GLEANERY_FETCH_TIMEOUT = 0.1
        with pytest.raises(FetchError, match="timed out"):
            web.get(f"{origin}/slow", FEED)
        settings.GLEANERY_FETCH_TIMEOUT = 30
        threading.Timer(0.05, gave_up.set).start()
        assert web.get(f"{origin}/next", FEED).body.getvalue() == b"/next"


@pytest.mark.parametrize(("encoding", "path"), [("latin-1", "/caf%E9"), ("utf-8", "/caf%C3%A9")])
def test_a_location_keeps_its_bytes(web, site, encoding, path):
    site["/"] = Reply(status=302, headers={"Location": "/café".encode(encoding).decode("latin-1")})
    site[path] = "Here"
    assert web.get(site.url("/"), FEED).status == 200


def test_a_download_names_each_address_that_redirected(web, site):
    site["/a"] = Reply(status=301, headers={"Location": "/b"})
    site["/b"] = Reply(status=302, headers={"Location": "/c"})
    site["/c"] = "Here"
    download = web.get(site.url("/a"), FEED)
    assert download.redirects == (site.url("/a"), site.url("/b"))
    assert (download.moved_to, download.url) == (site.url("/b"), site.url("/c"))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=404), Reason.STATUS),
        (Reply(status=429, headers={"Retry-After": "600"}), Reason.RATE_LIMITED),
        (Reply(content_type="audio/mpeg"), Reason.MEDIA),
        (Reply(status=302, headers={"Location": "/private?token=hush"}), Reason.ROBOTS),
        (Reply(status=302, headers={"Location": "ftp:?token=hush"}), Reason.REFUSED),
        (Reply(status=302, headers={"Location": "?token=hush"}), Reason.UNREADABLE),
        (Reply([b"cut"], headers={"Content-Length": "99"}), Reason.UNREACHABLE),
    ],
)
def test_an_error_has_a_reason_and_never_the_query(web, site, reply, reason):
    site["/robots.txt"], site["/"] = "User-agent: *\nDisallow: /private", reply
    with pytest.raises(FetchError) as raised:
        web.get(site.url("/?token=hush"), PAGE)
    assert raised.value.reason == reason
    assert "hush" not in str(raised.value)


def test_malformed_headers_put_no_address_in_the_log(web, caplog):
    malformed = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nno colon here\r\n\r\n"
    with raw_server(lambda path: [malformed]) as origin:
        web.get(f"{origin}/?token=hush", FEED)
    assert "hush" not in caplog.text
