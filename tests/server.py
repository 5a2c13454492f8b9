"""A real HTTP server on loopback, whose pages a test can set and whose log it can read."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    """A body that is neither text nor bytes is an iterable of chunks, sent as they come."""

    body: object = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    method: str = "GET"
    body: bytes = b""


class Site:
    """`site["/path"] = ` text, a Reply, or a function from Request to either."""

    def __init__(self, address="127.0.0.1"):
        self.origin = f"http://{address}"
        self.pages = {}
        self.requests = []
        self.closing = threading.Event()
        self._server = _Server((address, 0), _Handler)
        self._server.site = self
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __setitem__(self, path, page):
        self.pages[path] = page

    def url(self, path=""):
        return f"{self.origin}:{self._server.server_port}{path}"

    def use_tls(self, context):
        self.origin = self.origin.replace("http:", "https:")
        accept = self._server.get_request

        def accept_securely():
            client, address = accept()
            return context.wrap_socket(client, server_side=True), address

        self._server.get_request = accept_securely

    def hits(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # clients hang up on purpose
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, parts = self.server.site, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query))
        request = Request(parts.path, query, self.headers, self.command, body)
        site.requests.append(request)
        reply = site.pages.get(self.path, site.pages.get(parts.path, Reply("Not found", 404)))
        reply = reply(request) if callable(reply) else reply
        self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_OPTIONS = do_GET

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in ({"Content-Type": reply.content_type} | framing | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    def log_message(self, *args):
        pass
