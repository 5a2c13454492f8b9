"""What scrapers work with, in a run or in a preview."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from uuid import UUID

from collection import presence
from collection.parsers import ParserPool
from collection.web.client import WebClient


@dataclass(frozen=True, slots=True)
class Toolkit:
    token: UUID  # by which other processes can tell whether this one lives
    web: WebClient
    parsers: ParserPool


@contextmanager
def open_toolkit(client: type[WebClient] = WebClient) -> Iterator[Toolkit]:
    with (
        presence.present() as token,
        closing(client(token)) as web,
        closing(ParserPool()) as parsers,
    ):
        web.gates.share_pauses()
        try:
            yield Toolkit(token, web, parsers)
        finally:
            web.gates.share_pauses()
