import pytest

from config.environment import mailer
from tests.processing.delivery.servers import MailServer, WebhookReceiver


@pytest.fixture
def mail_server(settings):
    server = MailServer()
    server.start()
    settings.GLEANERY_SENDS_EMAIL = True
    settings.MAILERS = {"default": mailer(f"smtp://127.0.0.1:{server.port}")}
    yield server
    server.stop()


@pytest.fixture
def receiver(site, db):
    return WebhookReceiver(site)
