"""Real servers on loopback for what Gleanery sends."""

import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook as Verifier

from processing.models.webhook import Webhook
from tests.server import Reply

SECRET_PATH = "/hooks/T0/very-secret"


class MailServer:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.messages, self.refusals, self.hangs_up = [], {}, False
        self._controller = None

    def start(self):
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    @property
    def addresses(self):
        return [message["To"] for message in self.messages]

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.hangs_up:
            server.transport.abort()
        return "250 OK"


class WebhookReceiver:
    def __init__(self, site):
        self.site, self.reply = site, Reply("ok")
        site[SECRET_PATH] = lambda request: self.reply
        self.webhook = Webhook.objects.create(name="Team channel", url=site.url(SECRET_PATH))

    @property
    def payloads(self):
        """Raises if a signature is wrong."""
        verifier = Verifier(self.webhook.secret)
        return [verifier.verify(call.body, dict(call.headers)) for call in self.site.requests]
