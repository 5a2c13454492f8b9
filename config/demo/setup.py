"""Serves the sample site on loopback, adds it as four sources, and collects them."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from django.core.management import CommandError, call_command
from django.test import override_settings

from collection.models import ScraperSetting
from config.demo.site import SampleSite
from processing.models import SourceType, Topic
from processing.ranking.tasks import update_for

_TOPICS = {
    "Growing": "Soil, compost, bees and fruit trees",
    "Machines": "Robots, pumps and hand tools",
}
_FEED = "Field Notes"
_SOURCES: dict[str, dict[str, Any]] = {
    _FEED: {"path": "/notes/feed.xml", "topic": "Growing", "keywords": ["-sponsored"]},
    "The Tool Shed": {
        "path": "/shed/",
        "topic": "Machines",
        "source_type": SourceType.BLOG,
        "selectors": {"links": "h2 a", "next_page": "a.older"},
    },
    "Sample preprints": {
        "path": "/api/query",
        "topic": "Machines",
        "source_type": SourceType.ARXIV,
        "arxiv_query": "cat:cs.RO",
        "fetch_pdf": True,
        "keywords": ["robot*", "harvest*", "soil"],
    },
    "Sample abstracts": {
        "path": "/api/abstracts",
        "topic": "Machines",
        "source_type": SourceType.ARXIV,
        "arxiv_query": "all:farm",
        "fetch_pdf": False,
    },
}


@contextmanager
def demo_site() -> Iterator[None]:
    with _bind() as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        for name, sample in _SOURCES.items():
            fields = dict(sample)
            url = f"http://127.0.0.1:{server.server_port}{fields.pop('path')}"
            about = {"description": _TOPICS[fields["topic"]]}
            fields["topic"] = Topic.objects.get_or_create(name=fields["topic"], defaults=about)[0]
            ScraperSetting.objects.update_or_create(
                source=name, defaults={"url": url}, create_defaults=fields | {"url": url}
            )
        try:
            # Only for the samples: sources that the visitor adds get the usual pace.
            with override_settings(GLEANERY_HOST_INTERVAL=0, GLEANERY_ARXIV_INTERVAL=0):
                _collect_samples()
            yield
        finally:
            server.shutdown()


def _collect_samples() -> None:
    samples = ScraperSetting.objects.enabled().filter(source__in=_SOURCES)
    with suppress(CommandError):  # the visitor may have broken one, which the table shows
        if names := [sample.source for sample in samples]:
            call_command("collect", source=names)
    update_for(math.inf)  # so that the first page is ranked already


def _bind() -> ThreadingHTTPServer:
    """On the same port as last time if it is free, or every article would look new."""
    earlier = ScraperSetting.objects.filter(source=_FEED).first()
    port = urlsplit(earlier.url).port if earlier else None
    try:
        return ThreadingHTTPServer(("127.0.0.1", port or 0), SampleSite)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), SampleSite)
