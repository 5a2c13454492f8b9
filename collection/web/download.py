"""A response whose body has been read within the limits."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from collection.extraction.documents import Document

MEGABYTE = 1024 * 1024

# Dozens of threads download at once. Large bodies wait on disk, and few are in memory at a time.
_KEPT_IN_MEMORY = MEGABYTE
_large_bodies = threading.Semaphore(2)


class Room(threading.local):
    """A thread's place among the few that may have a large body, or its text, in memory."""

    is_taken = False
    _depth = 0

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Once taken inside this block, the place is given up only at the outermost one's end."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if self.is_taken and not self._depth:
                self.is_taken = False
                _large_bodies.release()

    def take(self) -> None:
        self.is_taken = self.is_taken or _large_bodies.acquire()


room = Room()


class Body:
    def __init__(self) -> None:
        self.size = 0
        self._chunks: list[bytes] = []
        self._file: IO[bytes] | None = None

    def append(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._chunks.append(chunk)
        if self.size > _KEPT_IN_MEMORY:
            self._file = self._file or TemporaryFile()  # noqa: SIM115  Closed with the body.
            self._file.writelines(self._chunks)
            self._chunks.clear()

    @contextmanager
    def load(self) -> Iterator[bytes]:
        if self._file is None:
            yield b"".join(self._chunks)
            return
        with room.kept():
            room.take()
            self._file.seek(0)
            yield self._file.read()

    def __del__(self) -> None:
        if self._file:
            self._file.close()


@dataclass(frozen=True, slots=True)
class Download:
    url: str  # where the request ended
    status: int
    headers: Mapping[str, str]
    body: Body
    moved_to: str = ""  # where permanent redirects, and only those, led

    @contextmanager
    def document(self) -> Iterator[Document]:
        with self.body.load() as content:
            yield Document(self.url, self.headers.get("Content-Type", ""), content)
