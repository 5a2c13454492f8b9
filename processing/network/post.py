"""One POST: no redirects, a bounded answer, a total deadline, and errors without the address."""

import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass

import requests

from processing.network.deadline import deadline
from processing.network.errors import InvalidAddressError, PrivateAddressError
from processing.network.transport import Transport, plain_errors, user_agent

_CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes
    is_cut: bool  # the body was longer than allowed


def post(
    url: str,
    json_body: bytes,
    headers: Mapping[str, str],
    *,
    seconds: float,
    most_bytes: int = _CHUNK_BYTES,
    is_guarded: bool = True,
) -> Answer:
    """Returns an answer of any status, or raises NetworkError."""
    if not url.lower().startswith(("http://", "https://")):
        raise InvalidAddressError
    defaults = {"User-Agent": user_agent(), "Content-Type": "application/json"}
    deadline.set(time.monotonic() + seconds)
    try:
        with plain_errors(seconds), closing(Transport(is_guarded=is_guarded)) as transport:
            request = requests.Request("POST", url, {**defaults, **headers}, data=json_body)
            with closing(transport.open(request.prepare())) as response:
                return _read(response, most_bytes)
    except PrivateAddressError:
        raise PrivateAddressError("This") from None


def _read(response: requests.Response, most_bytes: int) -> Answer:
    body = bytearray()
    for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > most_bytes:
            break
    is_cut = len(body) > most_bytes
    return Answer(response.status_code, response.headers, bytes(body[:most_bytes]), is_cut)
