"""A limit on a whole request. A socket's own time-out starts afresh with every byte received."""

import io
import socket
import time
from contextvars import ContextVar
from typing import Any

# When this thread's request must be over, by time.monotonic().
deadline: ContextVar[float] = ContextVar("deadline")


def seconds_left() -> float:
    if (left := deadline.get() - time.monotonic()) <= 0:
        raise TimeoutError
    return left


class DeadlineReader(io.RawIOBase):
    def __init__(self, stream: io.RawIOBase, sock: socket.socket) -> None:
        self._stream, self._socket = stream, sock

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._socket.settimeout(seconds_left())
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
