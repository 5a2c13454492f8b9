"""Sends one request, directly or through GLEANERY_PROXY. HTTP_PROXY and its kin are ignored."""

import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.client import BadStatusLine, HTTPException
from typing import Any
from urllib.parse import urlsplit

import certifi
import requests
import urllib3
from django.conf import settings
from requests.adapters import HTTPAdapter
from requests.exceptions import InvalidHeader, InvalidSchema, InvalidURL, MissingSchema, ProxyError

from processing.network.connections import POOLS, PROXY_FAILED, UNGUARDED_SOCKET_OPTIONS
from processing.network.deadline import seconds_left
from processing.network.errors import InvalidAddressError, NetworkError, NotSentError
from processing.network.guard import allowed_addresses, is_allowed, resolve

PRODUCT_TOKEN = "Gleanery"
HOSTS_KEPT_OPEN = 100
BROKE_OFF = "The connection broke off before the answer was complete."

_INVALID_ADDRESS = (InvalidURL, InvalidSchema, MissingSchema, UnicodeError)

logging.getLogger("urllib3").setLevel(logging.ERROR)  # its warnings quote whole addresses


def user_agent() -> str:
    contact = f"; +{settings.GLEANERY_URL}" if settings.GLEANERY_URL else ""
    return f"{PRODUCT_TOKEN}/0.2 (feed and article collector{contact})"


class Transport(HTTPAdapter):
    """Only an address from the operator's own settings may go without the guard."""

    def __init__(self, connections_per_host: int = 1, *, is_guarded: bool = True) -> None:
        super().__init__(pool_connections=HOSTS_KEPT_OPEN, pool_maxsize=connections_per_host)
        self.poolmanager.pool_classes_by_scheme = POOLS
        self.poolmanager.connection_pool_kw["socket_options"] = UNGUARDED_SOCKET_OPTIONS
        self._is_guarded = is_guarded

    def open(self, request: requests.PreparedRequest) -> requests.Response:
        """Returns once the headers are in. Set the `deadline` first."""
        proxies = {"all": settings.GLEANERY_PROXY} if self._needs_proxy(str(request.url)) else None
        try:
            return self.send(request, stream=True, timeout=seconds_left(), proxies=proxies)
        except requests.ConnectionError as error:
            # The server had closed an idle connection, or left stray bytes in it.
            was_stale = any(isinstance(cause, BadStatusLine) for cause in _causes(error))
            if was_stale and request.method == "GET":
                return self.send(request, stream=True, timeout=seconds_left(), proxies=proxies)
            raise

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = POOLS
        return manager

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        conn.conn_kw["is_guarded"] = self._is_guarded
        # Left to itself, requests loads the certificate bundle again for every connection.
        if isinstance(conn, urllib3.HTTPSConnectionPool):
            conn.conn_kw["ssl_context"] = tls_context()

    def _needs_proxy(self, url: str) -> bool:
        if not settings.GLEANERY_PROXY:
            return False
        host = urlsplit(url).hostname or ""
        # The proxy resolves the name itself, perhaps when this machine cannot.
        with suppress(socket.gaierror):
            if not self._is_guarded:  # a server on this machine or network is asked directly
                return any(is_allowed(address, ()) for address in resolve(host))
            allowed_addresses(host)
        return True


@cache
def tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's authorities, or SSL_CERT_FILE's
    context.load_verify_locations(certifi.where())
    return context


@contextmanager
def plain_errors(seconds_allowed: float) -> Iterator[None]:
    """Raises NetworkError in place of the libraries' errors, which quote addresses and headers."""
    try:
        yield
    except (OSError, ValueError, HTTPException, urllib3.exceptions.HTTPError) as error:
        raise _explain(error, seconds_allowed) from None


def _explain(error: Exception, seconds_allowed: float) -> NetworkError:
    for cause in _causes(error):
        match cause:
            case ProxyError():
                return NotSentError(PROXY_FAILED)
            case TimeoutError():
                return NetworkError(
                    "The request timed out. "
                    f"The server did not finish answering within {seconds_allowed:g} seconds."
                )
            case ssl.SSLCertVerificationError():
                fault = cause.verify_message.partition(",")[0]  # the rest names the host
                return NotSentError(f"The certificate is not trusted: {fault}.")
            case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
                return NotSentError("The server does not speak HTTPS.")
            case urllib3.exceptions.DecodeError():
                return NetworkError("The server sent a damaged compressed body.")
            case InvalidHeader():
                return NotSentError("A header holds a character that cannot be sent.")
            case _ if isinstance(cause, _INVALID_ADDRESS):
                return InvalidAddressError()
            case OSError(strerror=str(reason)):
                return NetworkError(f"The transfer broke off: {reason}.")
    return NetworkError(BROKE_OFF)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
