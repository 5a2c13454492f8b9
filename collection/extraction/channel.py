"""Carries objects to a parser process and back.

multiprocessing's Pipe copies each document more often, and sets up a selector for each answer.
"""

import pickle
from socket import socket
from typing import Any


class Channel:
    """Raises EOFError or ConnectionError once the other end is gone."""

    def __init__(self, end: socket) -> None:
        self._socket, self._incoming = end, end.makefile("rb")

    def send(self, message: object) -> None:
        self._socket.sendall(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self) -> Any:
        try:
            return pickle.load(self._incoming)
        except pickle.UnpicklingError:  # it died in mid-message
            raise EOFError from None

    def ask(self, message: object, seconds: float) -> Any:
        """Raises TimeoutError if the answer takes longer."""
        self._socket.settimeout(seconds)
        self.send(message)
        return self.receive()

    def close(self) -> None:
        self._incoming.close()
        self._socket.close()
