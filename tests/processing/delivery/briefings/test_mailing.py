import pytest
from django.utils import timezone

from processing.delivery import tasks
from processing.delivery.briefings import mailing
from processing.models.briefing import Recipient
from tests.processing.delivery.deciding import issue, pick

pytestmark = pytest.mark.django_db

BOTH = ["a@team.example", "b@team.example"]


@pytest.fixture
def briefing(db):
    pick("Café tides", summary="They rise. " * 200)
    return issue()


def states():
    return list(Recipient.objects.values_list("state", flat=True))


def later():
    Recipient.objects.exclude(due_at=None).update(due_at=timezone.now())
    tasks.send_briefings()


def test_nothing_is_sent_unasked_and_then_once_to_each(mail_server, briefing):
    later()
    assert mailing.request_sending(briefing, [*BOTH, BOTH[0]]) == 2
    assert mail_server.messages == []
    later()
    assert mailing.request_sending(briefing, ["A@team.example"]) == 0
    later()
    assert (mail_server.addresses, states()) == (BOTH, ["sent", "sent"])
    message = mail_server.messages[0]
    assert message["Subject"] == "Briefing, no. 1"
    for kind in ("html", "plain"):
        assert "Café tides" in message.get_body(kind).get_content()


def test_it_is_sent_when_the_server_is_back(mail_server, briefing):
    mailing.request_sending(briefing, BOTH)
    mail_server.stop()
    later()
    assert "could not be used" in Recipient.objects.first().cause
    mail_server.start()
    tasks.send_briefings()
    assert mail_server.messages == []  # not before its time
    later()
    assert mail_server.addresses == BOTH


def test_it_is_given_up_in_the_end_until_a_person_asks_again(mail_server, briefing):
    mailing.request_sending(briefing, BOTH[:1])
    mail_server.stop()
    for _ in range(mailing.MOST_ATTEMPTS):
        later()
    assert states() == ["failed"]
    mail_server.start()
    assert mailing.request_sending(briefing, BOTH[:1]) == 1
    later()
    assert states() == ["sent"]


@pytest.mark.parametrize(("reply", "end"), [("550 No such user", "failed"), ("451 Later", "sent")])
def test_a_refused_address_holds_up_no_other(mail_server, briefing, reply, end):
    mail_server.refusals[BOTH[0]] = reply
    mailing.request_sending(briefing, BOTH)
    later()
    assert mail_server.addresses == BOTH[1:]
    assert reply in Recipient.objects.first().cause
    mail_server.refusals.clear()
    later()
    assert states() == [end, "sent"]


def test_a_message_that_may_have_arrived_is_not_sent_twice(mail_server, briefing):
    mailing.request_sending(briefing, BOTH)
    Recipient.objects.filter(address=BOTH[1]).update(state="sending")  # by a worker that died
    mail_server.hangs_up = True
    later()
    later()
    assert (mail_server.addresses, states()) == (BOTH[:1], ["unconfirmed"] * 2)
