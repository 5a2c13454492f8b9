import json
from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from processing.delivery import tasks
from processing.delivery.briefings import mailing
from processing.delivery.importing.importer import Importer
from processing.delivery.webhooks import sending
from processing.ingest.memberships import add_topics
from processing.models import FailedTask
from processing.models.briefing import Recipient
from processing.models.revision import Revision
from processing.models.webhook import Webhook, WebhookCall
from processing.review import decisions
from processing.review.findings import Findings
from processing.review.undo import undo
from tests.factories import AnalysisFactory, ArticleFactory, TopicFactory, UserFactory
from tests.processing.delivery.deciding import issue, pick
from tests.processing.delivery.exporting import exported
from tests.processing.delivery.servers import SECRET_PATH
from tests.running import wait_until
from tests.server import Reply

pytestmark = pytest.mark.django_db


@pytest.fixture
def user(db):
    return UserFactory(username="reviewer")


def mark(user, article=None, **values):
    return decisions.give_verdict(article or ArticleFactory(**values), user, "relevant")


def undo_last(user):
    undo(Revision.objects.latest("pk").step, user)


def later():
    WebhookCall.objects.exclude(due_at=None).update(due_at=timezone.now())
    tasks.call_webhooks()


def test_a_pick_is_sent_after_a_minute_once_for_its_story_signed_and_with_its_record(
    receiver, user
):
    article = ArticleFactory(title="Café tides", origin__name="Field Notes")
    ArticleFactory(story=article.story)
    mark(user, article)
    tasks.call_webhooks()
    assert receiver.payloads == []
    assert WebhookCall.objects.get().due_at > timezone.now() + timedelta(seconds=50)
    later()
    later()
    [payload] = receiver.payloads
    assert (payload["event"], payload["data"]) == ("article.relevant", exported()[0])
    assert (
        payload["text"] == f"Marked relevant by reviewer: <{article.url}|Café tides> (Field Notes)"
    )
    assert "type" not in payload


def test_an_undone_decision_sends_nothing_and_one_made_anew_sends_once(receiver, user):
    mark(user)
    undo_last(user)
    again = mark(user).article
    undo_last(user)
    mark(user, again)
    later()
    assert [payload["data"]["id"] for payload in receiver.payloads] == [str(again.pk)]


def test_neither_an_edit_nor_undoing_a_change_of_mind_sends_it_again(receiver, user):
    first = mark(user)
    later()
    edit = decisions.decide(first.article, user, Findings("relevant", "More."), seen=first.decision)
    decisions.give_verdict(first.article, user, "not_relevant", seen=edit.decision)
    undo_last(user)
    later()
    assert len(receiver.payloads) == 1


def test_a_models_verdict_is_sent_only_once_a_person_confirms_it_and_an_import_never(
    receiver, user
):
    unchecked = AnalysisFactory(model_name="tiny")
    record = {"url": "https://a.example", "title": "A", "analysis": {"verdict": "relevant"}}
    assert not list(Importer().run(BytesIO(json.dumps(record).encode())))
    later()
    assert receiver.payloads == []
    decisions.give_verdict(unchecked.article, user, "relevant", seen=unchecked.decision)
    later()
    assert len(receiver.payloads) == 1


def test_a_topics_webhook_hears_only_of_that_topic_and_stops_when_it_is_deleted(receiver, user):
    topic = TopicFactory()
    Webhook.objects.update(topic=topic)
    mark(user, topic=TopicFactory())
    add_topics([(mark(user, title="Member").article_id, topic.pk)])
    issue()
    issue(topic)
    later()
    assert {p["data"]["title"] for p in receiver.payloads} == {"Member", f"{topic.name} briefing"}
    assert len(receiver.payloads) == 2
    topic.delete()
    assert not Webhook.objects.get().enabled


def test_an_issue_is_sent_with_its_items(receiver, settings):
    settings.GLEANERY_URL = "https://watch.example"
    Webhook.objects.update(on_relevant=False)
    pick("Tides")
    address = f"https://watch.example/admin/processing/briefing/{issue().pk}/change/"
    tasks.call_webhooks()
    [payload] = receiver.payloads
    assert payload["text"] == f"Briefing issued: <{address}|Briefing> (1 item)"
    assert payload["data"]["sections"][0]["items"][0]["title"] == "Tides"


def test_a_sources_words_cannot_ping_or_hide_a_link(receiver, user):
    words = "<!channel> @here <@U1> x](http://a.example) *bold* & more\nlines"
    mark(user, title=words, origin__name=words, url="https://a.example/x|y> <!here>")
    later()
    text = receiver.payloads[0]["text"]
    assert (text.count("<"), text.count(">"), text.count("|")) == (1, 1, 1)
    assert not any(part in text for part in ("<!", "@here", "](", "*", "\n", "& "))


def test_a_call_is_repeated_under_one_id_until_the_receiver_is_back(receiver, user):
    receiver.reply = Reply(f"No {SECRET_PATH}", 503, headers={"Retry-After": "7200"})
    mark(user)
    later()
    failure = FailedTask.objects.unresolved().get()
    assert "503" in failure.cause
    assert "secret" not in failure.cause + failure.url
    assert WebhookCall.objects.get().due_at == failure.next_try_at
    assert failure.next_try_at > timezone.now() + timedelta(minutes=119)
    receiver.reply = Reply("ok")
    later()
    first, second = (call.headers["webhook-id"] for call in receiver.site.requests)
    assert (first, len(receiver.payloads)) == (second, 2)
    assert not FailedTask.objects.unresolved().exists()


def test_a_call_that_was_given_up_can_be_retried_and_one_that_was_resolved_is_dropped(
    receiver, user, monkeypatch
):
    monkeypatch.setattr(sending, "MOST_ATTEMPTS", 1)
    receiver.reply = Reply("", 500)
    mark(user)
    later()
    later()
    assert (len(receiver.payloads), FailedTask.objects.get().next_try_at) == (1, None)
    assert sending.retry(FailedTask.objects.all()) == 1
    tasks.call_webhooks()
    sending.retry(FailedTask.objects.all())
    FailedTask.objects.resolve()
    later()
    assert (len(receiver.payloads), WebhookCall.objects.count()) == (2, 0)


def test_a_failing_webhook_holds_up_no_other(receiver, user, new_site):
    broken = new_site()
    Webhook.objects.create(name="Broken", url=broken.url("/absent"))
    for _ in range(3):
        mark(user)
    later()
    assert (len(receiver.payloads), len(broken.requests)) == (3, 1)
    Webhook.objects.filter(name="Broken").delete()
    later()
    assert not FailedTask.objects.unresolved().exists()


def test_a_receiver_that_is_gone_switches_its_webhook_off(receiver, user):
    receiver.reply = Reply("", 410)
    mark(user)
    later()
    assert not Webhook.objects.get().enabled
    assert sending.retry(FailedTask.objects.all()) == 0


def test_the_guard_holds_and_redirects_are_not_followed(receiver, user, settings, new_site):
    elsewhere = new_site()
    receiver.reply = Reply("", 307, headers={"Location": elsewhere.url("/")})
    assert "not followed" in sending.send_test(receiver.webhook).cause
    settings.GLEANERY_ALLOWED_NETWORKS = ()
    mark(user)
    later()
    assert "private" in FailedTask.objects.get().cause
    assert (len(receiver.payloads), elsewhere.requests) == (1, [])


def test_a_task_hands_on_what_its_time_does_not_allow(receiver, user, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE_SECONDS", -1)
    mark(user)
    mark(user)
    later()
    assert (len(receiver.payloads), OrmQ.objects.count()) == (1, 1)


@pytest.mark.slow
def test_a_real_worker_delivers_both_after_the_servers_were_down(launch, receiver, mail_server):
    Webhook.objects.update(on_relevant=False)
    pick("Tides")
    receiver.reply = Reply("", 503)
    mail_server.stop()
    mailing.request_sending(issue(), ["a@team.example"])
    launch("qcluster", environment={"EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}"})
    wait_until(lambda: FailedTask.objects.exists() and Recipient.objects.exclude(cause=""), 150)

    receiver.reply = Reply("ok")
    mail_server.start()
    for owed in (WebhookCall, Recipient):
        owed.objects.update(due_at=timezone.now())
    Schedule.objects.update(next_run=timezone.now())
    wait_until(lambda: mail_server.messages and not FailedTask.objects.unresolved().exists(), 150)
    assert [payload["event"] for payload in receiver.payloads] == ["briefing.issued"] * 2
    assert mail_server.addresses == ["a@team.example"]
