"""What scrapers work with, in a run or in a preview."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from uuid import UUID

from collection.models import presence
from collection.scrapers.parsers import ParserPool
from collection.web.client import WebClient


@dataclass(frozen=True, slots=True)
class ScraperContext:
    token: UUID  # by which other processes can tell whether this one lives
    web: WebClient
    parsers: ParserPool


@contextmanager
def open_context(client: type[WebClient] = WebClient) -> Iterator[ScraperContext]:
    with (
        presence.present() as token,
        closing(client(token)) as web,
        closing(ParserPool()) as parsers,
    ):
        web.throttles.share_pauses()
        try:
            yield ScraperContext(token, web, parsers)
        finally:
            web.throttles.share_pauses()
