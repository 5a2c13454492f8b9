"""What scrapers work with, in a run or in a preview."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from uuid import UUID

from collection.models import presence
from collection.scrapers.parsers import ParserPool
from collection.web.browser.browser import Browser
from collection.web.client import WebClient


class ScraperContext:
    def __init__(self, token: UUID, web: WebClient, parsers: ParserPool) -> None:
        self.token = token  # by which other processes can tell whether this one lives
        self.web, self.parsers = web, parsers
        self.browser = Browser(web)


@contextmanager
def open_context(client: type[WebClient] = WebClient) -> Iterator[ScraperContext]:
    with (
        presence.present() as token,
        closing(client(token)) as web,
        closing(ParserPool()) as parsers,
    ):
        context = ScraperContext(token, web, parsers)
        web.throttles.share_pauses()
        try:
            yield context
        finally:
            context.browser.close()
            web.throttles.share_pauses()
