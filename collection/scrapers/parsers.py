"""Parser processes, so that a hostile document costs a deadline and never the run.

Each has a channel of its own, so one can be killed at any moment without disturbing the others.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, Concatenate, cast

from django.conf import settings

from collection.extraction import worker
from collection.extraction.documents import Document, UnreadableError
from collection.web.download import MEGABYTE, Download
from collection.web.errors import FetchError, UnusableError

# One more than there are cores, because each idles while its next document is handed over.
PROCESSES = min((os.process_cpu_count() or 1) + 1, 4)
EXTRA_SECONDS_PER_MEGABYTE = 3
LARGE_READS = 2  # documents of more than a megabyte that are read at one time


class _Parser:
    """One process, started when first needed and again after it has been killed."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def call(self, reader: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        try:
            self._ensure_running()
            return self._channel.ask((reader, arguments), seconds)
        except TimeoutError:
            self._kill()
            raise UnusableError(
                f"Reading the document took too long: more than {seconds:.0f} seconds, "
                "a limit that GLEANERY_PARSE_TIMEOUT sets."
            ) from None
        except EOFError, OSError, ValueError:  # the last if it was closed meanwhile
            self._kill()
            raise FetchError("The parser died on the document, perhaps out of memory.") from None

    def close(self) -> None:
        self._is_closed = True
        self._kill()

    def _ensure_running(self) -> None:
        with self._lock:
            if self._is_closed:
                raise EOFError
            if self._process is None:
                self._process, self._channel = worker.start()

    def _kill(self) -> None:
        with self._lock, suppress(ProcessLookupError):
            if process := self._process:
                self._process = None
                process.kill()
                process.join()
                self._channel.close()


class ParserPool:
    """Shared by all the threads of a run."""

    def __init__(self) -> None:
        self._parsers = [_Parser() for _ in range(PROCESSES)]
        self._idle = list(self._parsers)  # a stack, so that a light load wakes only one
        self._turns: SimpleQueue[None] = SimpleQueue()  # a semaphore that is written in C
        for _ in self._parsers:
            self._turns.put(None)
        self._large_reads = threading.Semaphore(LARGE_READS)
        self._takes_large = threading.Event()
        self._takes_large.set()

    def read[**P, T](
        self,
        reader: Callable[Concatenate[Document, P], T],
        download: Download,
        *args: P.args,
        **_: P.kwargs,
    ) -> T:
        """Runs one of `extraction.readers` on the download. Raises FetchError if it fails."""
        extra_seconds = EXTRA_SECONDS_PER_MEGABYTE * download.body.size / MEGABYTE
        seconds = settings.GLEANERY_PARSE_TIMEOUT + extra_seconds
        with self._within_memory_budget(download.body.size):
            self._turns.get()
            parser = self._idle.pop()
            try:
                result = parser.call(reader, (download.document(), *args), seconds)
            finally:
                self._idle.append(parser)
                self._turns.put(None)
        if isinstance(result, UnreadableError):
            raise UnusableError(str(result))
        return cast(T, result)

    @contextmanager
    def holding_back_large_documents(self) -> Iterator[None]:
        """For while results are being stored, which is slower than making more of them."""
        self._takes_large.clear()
        try:
            yield
        finally:
            self._takes_large.set()

    def close(self) -> None:
        for parser in self._parsers:
            parser.close()

    @contextmanager
    def _within_memory_budget(self, size: int) -> Iterator[None]:
        """A large document waits on disk for its turn."""
        if size <= MEGABYTE:
            yield
            return
        with self._large_reads:
            self._takes_large.wait()
            yield
