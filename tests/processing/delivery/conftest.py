import pytest

from tests.processing.delivery.servers import MailServer, WebhookReceiver


@pytest.fixture
def mail_server(settings):
    server = MailServer()
    server.start()
    settings.GLEANERY_SENDS_EMAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    server.stop()


@pytest.fixture
def receiver(site, db):
    return WebhookReceiver(site)
