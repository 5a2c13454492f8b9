"""A response whose body has been read within the limits."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from tempfile import SpooledTemporaryFile

from collection.extraction.documents import Document

MEGABYTE = 1024 * 1024


class Body(SpooledTemporaryFile[bytes]):
    """Dozens of threads download at once, so large bodies wait on disk."""

    def __init__(self, content: bytes = b"") -> None:
        super().__init__(max_size=MEGABYTE)
        self.write(content)

    @property
    def size(self) -> int:
        return self.seek(0, os.SEEK_END)

    def getvalue(self) -> bytes:
        self.seek(0)
        return self.read()

    def __del__(self) -> None:
        self.close()


@dataclass(frozen=True, slots=True)
class Download:
    url: str  # where the request ended
    status: int
    headers: Mapping[str, str]
    body: Body
    moved_to: str = ""  # where permanent redirects, and only those, led
    redirects: tuple[str, ...] = ()  # each address that redirected, from the one asked for

    def conditions(self) -> dict[str, str]:
        """The headers that will ask whether the document has changed since this answer."""
        etag, modified = self.headers.get("ETag", ""), self.headers.get("Last-Modified", "")
        with suppress(ValueError, OverflowError):
            if parsedate_to_datetime(modified).timestamp() > time.time() + 60:
                modified = ""  # a date in the future would be answered with 304 until then
        conditions = {"If-None-Match": etag.strip(), "If-Modified-Since": modified.strip()}
        return {name: value for name, value in conditions.items() if value and value.isprintable()}

    def document(self) -> Document:
        return Document(self.url, self.headers.get("Content-Type", ""), self.body.getvalue())
