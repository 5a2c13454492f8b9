"""The sample site: a feed, a blog without one, and an API like arXiv's."""

import tomllib
from datetime import timedelta
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.template.loader import render_to_string
from django.utils import timezone

POSTS_PER_PAGE = 6

_FOLDER = Path(__file__).parent
_ATOM = "application/atom+xml"
_HTML = "text/html; charset=utf-8"


class SampleSite(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        pages = _pages(f"http://127.0.0.1:{self.connection.getsockname()[1]}")
        if not (page := pages.get(urlsplit(self.path).path)):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        content_type, body = page
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the terminal for what Gleanery has to say."""


@cache
def _pages(base: str) -> dict[str, tuple[str, bytes]]:
    content = tomllib.loads((_FOLDER / "content.toml").read_text(encoding="utf-8"))
    for pieces in content.values():
        for age, piece in enumerate(pieces, 1):
            piece["date"] = timezone.now() - timedelta(days=age)

    def render(template: str, content_type: str = _HTML, **context: Any) -> tuple[str, bytes]:
        return content_type, render_to_string(f"demo/{template}", context | {"base": base}).encode()

    notes, shed = content["notes"], content["shed"]
    pages = {
        "/notes/feed.xml": render("feed.xml", "application/rss+xml", posts=notes),
        "/shed/": render("listing.html", posts=shed[:POSTS_PER_PAGE], older="/shed/page/2"),
        "/shed/page/2": render("listing.html", posts=shed[POSTS_PER_PAGE:]),
        "/api/query": render("papers.xml", _ATOM, papers=content["papers"]),
        "/api/abstracts": render("papers.xml", _ATOM, papers=content["abstracts"]),
        "/pdf/2613.00001": ("application/pdf", (_FOLDER / "paper.pdf").read_bytes()),
    }
    for folder, name, posts in [("notes", "Field Notes", notes), ("shed", "The Tool Shed", shed)]:
        for post in posts:
            pages[f"/{folder}/{post['slug']}"] = render("post.html", post=post, site_name=name)
    return pages
