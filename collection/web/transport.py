"""A requests adapter whose connections pass the guard and end at a deadline.

requests alone has no total deadline: its time-out starts afresh with every byte received.
"""

import http.client
import io
import socket
import ssl
import time
from contextvars import ContextVar
from functools import cache
from typing import Any

import certifi
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from collection.web.guard import allowed_addresses

HOSTS_KEPT_OPEN = 100

# When this thread's request must be over, by time.monotonic().
deadline: ContextVar[float] = ContextVar("deadline")


def seconds_left() -> float:
    if (left := deadline.get() - time.monotonic()) <= 0:
        raise TimeoutError
    return left


class _DeadlineReader(io.RawIOBase):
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


class _DeadlineResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_DeadlineReader(self.fp.detach(), sock))


class _GuardedConnection(HTTPConnection):
    response_class = _DeadlineResponse

    def _new_conn(self) -> socket.socket:
        if self.proxy:  # the operator chose it, so it may be private
            return super()._new_conn()
        *first_choices, last_choice = allowed_addresses(self._dns_host, self.port)
        for address in first_choices:
            try:
                return self._connect(address, seconds_left() / 3)
            except OSError:
                continue
        return self._connect(last_choice, seconds_left())

    def _connect(self, address: str, timeout: float) -> socket.socket:
        sock = create_connection((address, self.port), timeout, None, self.socket_options)
        sock.settimeout(seconds_left())  # for the TLS handshake
        return sock


class _GuardedTlsConnection(_GuardedConnection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _GuardedConnection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _GuardedTlsConnection


_POOLS = {"http": _Pool, "https": _TlsPool}


class GuardedAdapter(HTTPAdapter):
    def __init__(self, connections_per_host: int) -> None:
        super().__init__(pool_connections=HOSTS_KEPT_OPEN, pool_maxsize=connections_per_host)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = _POOLS
        return manager

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        # Left to itself, requests loads the certificate bundle again for every connection.
        if isinstance(conn, HTTPSConnectionPool):
            conn.conn_kw["ssl_context"] = _tls_context()


@cache
def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's authorities, or SSL_CERT_FILE's
    context.load_verify_locations(certifi.where())
    return context
