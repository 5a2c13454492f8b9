"""How a parser process is born, and its main loop."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.process import BaseProcess
from socket import socket, socketpair

from collection.extraction.channel import Channel
from collection.extraction.documents import UnreadableError

MEMORY_LIMIT_MB = 400
OUT_OF_MEMORY = f"Reading the document needs more than {MEMORY_LIMIT_MB} MB of memory."

# A plain fork would copy locks that other threads hold.
CONTEXT = multiprocessing.get_context("forkserver")
# Nearly every run needs these, so parser processes are born with them loaded.
CONTEXT.set_forkserver_preload(
    [
        __name__,
        "collection.extraction.feeds.reader",
        "collection.extraction.pages.article",
        "collection.extraction.preparing",
        "w3lib.encoding",
    ]
)
_starting = threading.Lock()


def warm_up() -> None:
    """Has the fork server load the parsers, without waiting for that."""
    # Left to itself, the fork server would import its modules from the working directory.
    search_path = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    with _starting:
        before = {name: os.environ[name] for name in search_path if name in os.environ}
        os.environ.update(search_path)
        try:
            forkserver.ensure_running()
        finally:
            for name in search_path:
                del os.environ[name]
            os.environ.update(before)


def start() -> tuple[BaseProcess, Channel]:
    """A new parser process, and the channel on which it answers."""
    warm_up()
    near_end, far_end = socketpair()
    with far_end:
        process = CONTEXT.Process(target=_serve, args=[far_end], daemon=True)
        process.start()
    return process, Channel(near_end)


def _serve(end: socket) -> None:
    """Answers each (reader, arguments) with the result, or with an UnreadableError."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends its children
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.nice(5)  # the thread that writes, and the web server, go first
    gc.freeze()
    gc.set_threshold(50_000)  # a parse makes many short-lived objects, and few cycles
    _limit_memory()
    channel = Channel(end)
    with suppress(EOFError, ConnectionError):
        while True:
            channel.send(_answer(channel))


def _answer(channel: Channel) -> object:
    reader, arguments = channel.receive()
    try:
        return reader(*arguments)
    except UnreadableError as error:
        return UnreadableError(str(error))
    except MemoryError:
        return UnreadableError(OUT_OF_MEMORY)
    except Exception as error:
        return UnreadableError(f"The document could not be read: {error!r:.200}")


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _limit_memory() -> None:
    if sys.platform == "linux":  # other systems accept this limit and ignore it, or lack it
        import resource

        limit = MEMORY_LIMIT_MB * 1024 * 1024
        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
