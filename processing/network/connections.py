"""urllib3's connections, made to pass the guard, to end at the deadline and to skip 1xx answers."""

import http.client
import io
import socket
from http import HTTPStatus
from typing import Any

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from processing.network.deadline import DeadlineReader, seconds_left
from processing.network.errors import NotSentError
from processing.network.guard import allowed_addresses, resolve

PROXY_FAILED = "The proxy in GLEANERY_PROXY did not pass the request on."


class _Tripwire:
    def __index__(self) -> int:
        raise NotSentError("The address guard does not work with this version of urllib3.")


# The guard hangs on a private hook. Should urllib3 ever open a socket by itself, it first applies
# these options, and so fails before it connects.
UNGUARDED_SOCKET_OPTIONS = [(_Tripwire(), 0, 0)]


class _FinalResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(DeadlineReader(self.fp.detach(), sock))

    def begin(self) -> None:
        # http.client skips only 100. After 103, the next request would get this one's answer.
        super().begin()
        while self.status < HTTPStatus.OK:
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _Connection(HTTPConnection):
    response_class = _FinalResponse

    def __init__(self, *args: Any, is_guarded: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._is_guarded = is_guarded and not self.proxy  # the operator chose the proxy

    def _new_conn(self) -> socket.socket:
        try:
            *first_choices, last = (allowed_addresses if self._is_guarded else resolve)(self.host)
            for address in first_choices:
                try:
                    return self._connect(address, seconds_left() / 3)
                except OSError:
                    continue
            return self._connect(last, seconds_left())
        except OSError as error:
            raise NotSentError(PROXY_FAILED if self.proxy else _why_unconnected(error)) from None

    def _connect(self, address: str, timeout: float) -> socket.socket:
        sock = create_connection((address, self.port), timeout, None, self.default_socket_options)
        sock.settimeout(seconds_left())  # for the TLS handshake
        return sock


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _TlsConnection


POOLS = {"http": _Pool, "https": _TlsPool}


def _why_unconnected(error: OSError) -> str:
    match error:
        case socket.gaierror():
            return "The server's name could not be found."
        case ConnectionRefusedError():
            return "The server refused the connection."
        case TimeoutError():
            return "The request timed out. The server did not accept the connection."
    return f"The server cannot be reached: {error.strerror}."
