import gzip
import itertools
import os
import socket
import sys
import threading
import time
from concurrent.futures import wait

import pytest

from collection.extraction import readers
from collection.web.client import FEED, MAX_REDIRECTS
from collection.web.download import MEGABYTE
from collection.web.errors import FetchError
from collection.web.threads import in_thread
from tests.collection.web import wayward_readers
from tests.samples import feed
from tests.server import Reply

BOMB = gzip.compress(bytes(20 * 1024 * 1024))


def drip(site):
    while not site.closing.wait(0.02):
        yield b"x"


def test_a_compression_bomb_is_refused(web, site, settings):
    settings.GLEANERY_MAX_DOWNLOAD_MB = 2
    site["/"] = Reply(BOMB, headers={"Content-Encoding": "gzip"})
    with pytest.raises(FetchError, match="limit of 2 MB") as raised:
        web.get(site.url("/"), FEED)
    assert raised.value.permanent


def test_a_large_body_within_the_limit_arrives_whole(web, site):
    site["/"] = Reply(body := os.urandom(3 * 1024 * 1024))
    assert web.get(site.url("/"), FEED).body.getvalue() == body


def test_the_body_of_a_redirect_is_never_read(web, site):
    site["/"] = Reply(itertools.repeat(bytes(65536)), 302, headers={"Location": "/caf%C3%A9"})
    site["/caf%C3%A9"] = "Here"
    assert web.get(site.url("/"), FEED).status == 200


def test_an_endless_body_meets_the_deadline(web, site, settings):
    settings.GLEANERY_FETCH_TIMEOUT = 0.3
    site["/"] = Reply(drip(site))
    with pytest.raises(FetchError, match=r"within 0\.3 seconds") as raised:
        web.get(site.url("/"), FEED)
    assert not raised.value.permanent


def test_endless_headers_meet_the_deadline(web, settings):
    settings.GLEANERY_FETCH_TIMEOUT = 0.3

    def stall(listener):
        with listener.accept()[0] as client:
            client.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            while not done.wait(0.02):
                client.sendall(b"x")

    done = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=stall, args=[listener], daemon=True).start()
        with pytest.raises(FetchError, match="timed out"):
            web.get(f"http://127.0.0.1:{listener.getsockname()[1]}/", FEED)
        done.set()


def test_the_deadline_covers_a_whole_chain_of_redirects(web, site, settings):
    settings.GLEANERY_FETCH_TIMEOUT = 0.3
    site["/"] = lambda request: time.sleep(0.1) or Reply(status=302, headers={"Location": "/"})
    with pytest.raises(FetchError, match="timed out"):
        web.get(site.url("/"), FEED)


def test_a_compressed_body_needs_no_stated_length(web, site):
    site["/"] = Reply([gzip.compress(b"whole")], headers={"Content-Encoding": "gzip"})
    assert web.get(site.url("/"), FEED).body.size == len("whole")


@pytest.mark.parametrize("headers", [{"Content-Length": "9999"}, {"Content-Encoding": "gzip"}])
def test_a_body_that_is_cut_short_is_an_error(web, site, headers):
    site["/"] = Reply([BOMB[:500]], headers=headers)
    with pytest.raises(FetchError, match="broke off"):
        web.get(site.url("/"), FEED)


def test_redirects_are_bounded(web, site):
    site["/"] = Reply(status=302, headers={"Location": "/"})
    with pytest.raises(FetchError, match="redirects more than"):
        web.get(site.url("/"), FEED)
    assert len(site.requests) == MAX_REDIRECTS + 1


@pytest.mark.parametrize(
    ("reader", "cause"),
    [
        (wayward_readers.hang, "took too long"),
        (wayward_readers.die, "died"),
        (wayward_readers.stumble, "ZeroDivisionError"),
        pytest.param(
            wayward_readers.gorge,
            "400 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="limited only on Linux"),
        ),
    ],
)
def test_a_parse_that_goes_wrong_fails_alone(context, site, settings, reader, cause):
    site["/"] = feed()
    download = context.web.get(site.url("/"), FEED)
    settings.GLEANERY_PARSE_TIMEOUT = 0.2 if reader is wayward_readers.hang else 30
    with pytest.raises(FetchError, match=cause):
        context.parsers.read(reader, download)

    settings.GLEANERY_PARSE_TIMEOUT = 30
    assert context.parsers.read(readers.feed, download).title == "Field Notes"


def test_a_large_document_waits_while_results_are_stored_and_a_small_one_does_not(context, site):
    site["/small"], site["/large"] = feed(), feed(f"<!--{' ' * MEGABYTE}-->")
    small, large = (context.web.get(site.url(path), FEED) for path in ("/small", "/large"))
    with context.parsers.holding_back_large_documents():
        waiting = in_thread(context.parsers.read, readers.feed, large)
        assert context.parsers.read(readers.feed, small).title == "Field Notes"
        assert not wait([waiting], 0.5).done
    assert waiting.result().title == "Field Notes"
