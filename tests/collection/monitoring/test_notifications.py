import socket
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.models import Group, Permission
from django.utils import timezone

from collection.models import ScraperSetting
from config.environment import mailer, sender
from tests.factories import SourceFactory, UserFactory
from tests.running import run
from tests.samples import publish
from tests.server import Reply

pytestmark = pytest.mark.django_db


class Mailbox:
    def __init__(self):
        self.messages, self.answer = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.answer.startswith("250"):
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.answer

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]


@pytest.fixture
def mailbox(settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Mailbox(), hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    settings.MAILERS = {"default": mailer(f"smtp://127.0.0.1:{port}")}
    settings.GLEANERY_SENDS_EMAIL = True
    yield server.handler
    server.stop()


@pytest.fixture
def broken(site):
    site["/feed"] = Reply(status=404)
    return SourceFactory(source="Café Notes", url=site.url("/feed?token=SESAME"))


def add_editor():
    return UserFactory(group="Editors", email="desk@notes.example")


def test_editors_hear_once_of_a_break_and_once_of_the_recovery(mailbox, broken, site):
    add_editor()
    run(), run()
    publish(site, "a")
    run(), run()
    assert mailbox.subjects == ["Gleanery: Café Notes broke", "Gleanery: Café Notes recovered"]
    assert mailbox.messages[0]["To"] == "desk@notes.example"
    assert "404 Not Found" in mailbox.messages[0].get_content()
    assert "SESAME" not in mailbox.messages[0].get_content()


@pytest.mark.parametrize("name", ["Notes Ltd.", "Café, Notes", '"Notes, Ltd."'])
def test_the_senders_name_may_be_typed_in_any_way(mailbox, broken, settings, name):
    settings.DEFAULT_FROM_EMAIL = sender(f"{name} <news@notes.example>")
    add_editor()
    run()
    [author] = mailbox.messages[0]["From"].addresses
    assert (author.display_name, author.addr_spec) == (name.strip('"'), "news@notes.example")


def test_an_editor_who_gets_an_address_later_still_hears(mailbox, broken):
    UserFactory(group="Editors")
    run()
    add_editor()
    run()
    assert len(mailbox.messages) == 1


def test_a_refused_email_is_sent_by_the_next_run(mailbox, broken):
    add_editor()
    mailbox.answer = "451 Try later"
    run()
    mailbox.answer = "250 OK"
    run()
    assert len(mailbox.messages) == 1


def test_a_report_that_another_run_began_is_taken_over_only_when_that_has_lapsed(mailbox, broken):
    add_editor()
    for minutes_ago, sent in [(1, 0), (11, 1)]:
        began = timezone.now() - timedelta(minutes=minutes_ago)
        ScraperSetting.objects.update(reporting_since=began)
        run()
        assert len(mailbox.messages) == sent


def test_no_one_is_told_who_may_not_see_sources(mailbox, broken):
    add_editor()
    view = Permission.objects.get(codename="view_scrapersetting")
    Group.objects.get(name="Editors").permissions.remove(view)
    run()
    assert not mailbox.messages
