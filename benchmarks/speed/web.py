"""A small web on loopback: 100 hosts that each answer after a delay.

It runs in a process of its own, and is as light as possible because it shares the cores.
"""

import asyncio
import multiprocessing
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

HOSTS = [f"127.0.1.{number}" for number in range(1, 101)]  # Linux routes all of 127/8 to itself


@dataclass(frozen=True, slots=True)
class Resource:
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    etag: str = ""
    is_restamped: bool = False  # its STAMP becomes the time of each request


STAMP = b"@stamp@"
_MISSING = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
_UNCHANGED = b"HTTP/1.1 304 Not Modified\r\n\r\n"


def free_port() -> int:
    with socket.create_server((HOSTS[0], 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(resources: dict[str, Resource], port: int, latency: float = 0.05) -> Iterator[None]:
    context = multiprocessing.get_context("fork")
    ready = context.Event()

    async def serve() -> None:
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: _Connection(resources, latency), HOSTS, port)
        ready.set()
        await server.serve_forever()

    process = context.Process(target=lambda: asyncio.run(serve()), daemon=True)
    process.start()
    try:
        if not ready.wait(30):
            raise RuntimeError("The loopback server did not start.")
        yield
    finally:
        process.kill()
        process.join()


class _Connection(asyncio.Protocol):
    def __init__(self, resources: dict[str, Resource], latency: float) -> None:
        self.resources, self.latency, self.received = resources, latency, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.received += data
        if self.received.endswith(b"\r\n\r\n"):
            request, self.received = self.received.decode("latin-1"), b""
            asyncio.get_running_loop().call_later(self.latency, self.answer, request)

    def answer(self, request: str) -> None:
        if not self.transport.is_closing():
            self.transport.write(_response(self.resources.get(request.split()[1]), request))


def _response(resource: Resource | None, request: str) -> bytes:
    if resource is None:
        return _MISSING
    if resource.etag and resource.etag in request:
        return _UNCHANGED
    body = resource.body
    if resource.is_restamped:
        body = body.replace(STAMP, time.strftime("%a, %d %b %Y %T GMT", time.gmtime()).encode())
    headers = [f"Content-Type: {resource.content_type}", f"Content-Length: {len(body)}"]
    headers += [f"ETag: {resource.etag}"] if resource.etag else []
    return "\r\n".join(["HTTP/1.1 200 OK", *headers, "", ""]).encode() + body
