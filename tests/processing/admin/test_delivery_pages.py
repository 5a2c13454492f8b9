"""The admin's pages for briefings, webhooks, imports and downloads."""

import json

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile

from processing.admin import imports
from processing.models import Article, Topic
from processing.models.briefing import Briefing, Recipient
from processing.models.webhook import Webhook
from tests.factories import ArticleFactory, TopicFactory
from tests.processing.delivery.deciding import issue, pick
from tests.processing.delivery.servers import SECRET_PATH, WebhookReceiver
from tests.server import Reply

BRIEFINGS = "/admin/processing/briefing/"
WEBHOOKS = "/admin/processing/webhook/"
IMPORT = "/admin/processing/articleimport/add/"


def upload(client, *records, **fields):
    file = SimpleUploadedFile("mine.jsonl", "\n".join(map(json.dumps, records)).encode())
    return client.post(IMPORT, {"file": file} | fields, follow=True)


def test_only_the_admins_csv_starts_with_the_mark_that_excel_needs(reviewer):
    ArticleFactory()
    starts = [
        reviewer.get(f"/admin/processing/article/export.{format}").getvalue()[:3]
        for format in ("csv", "jsonl", "ris")
    ]
    assert starts == [b"\xef\xbb\xbf", b'{"i', b"TY "]


def test_an_issue_is_listed_and_comes_as_a_page_and_as_files(reviewer):
    pick("<b>Tides</b>")
    address = f"{BRIEFINGS}{issue().pk}/change/"
    assert address in reviewer.get(BRIEFINGS).text
    for query in ("", "?format=html", "?format=markdown"):
        answer = reviewer.get(address + query)
        assert "&lt;b&gt;Tides" in answer.text
        assert ("Content-Disposition" in answer) == bool(query)


def test_an_editor_reads_briefings_but_changes_none(editor):
    pick("Tides")
    assert "Tides" in editor.get(f"{BRIEFINGS}draft/").text
    assert editor.post(f"{BRIEFINGS}draft/", {"action": "issue", "number": 1}).status_code == 403
    assert editor.post(f"{BRIEFINGS}{issue().pk}/send/").status_code == 403


def test_a_page_left_open_cannot_change_the_issue_or_the_next_draft(reviewer):
    pick("Tides")
    issue()
    late = {"action": "write", "field": "title", "text": "Late", "number": 1}
    answer = reviewer.post(f"{BRIEFINGS}draft/", late)
    assert (answer.status_code, Briefing.objects.get().title) == (410, "Briefing")


@pytest.mark.parametrize(
    "change",
    [
        {"action": "write", "field": "scope", "text": "x"},
        {"action": "write", "field": "title", "text": "x" * 201},
        {"action": "since", "since": "0001-01-01"},
        {"action": "issue"},
        {"action": "include", "number": "9" * 30},
    ],
)
def test_a_meaningless_change_is_refused(reviewer, change):
    answer = reviewer.post(f"{BRIEFINGS}draft/", {"number": 1} | change)
    assert (answer.status_code, Briefing.objects.count()) == (400, 0)


def test_addresses_are_read_as_pasted_and_offered_again_next_time(reviewer, settings):
    settings.GLEANERY_SENDS_EMAIL = True
    pick("Tides")
    send = f"{BRIEFINGS}{issue().pk}/send/"
    refused = reviewer.post(send, {"addresses": "a@team.example, b@"})
    assert ("“b@” is not an email address" in refused.text, Recipient.objects.count()) == (True, 0)
    pasted = '"Desk, Front" <a@team.example>; b@team.example,\r\nc@team.example d@team.example\n'
    reviewer.post(send, {"addresses": pasted})
    assert "has it already" in reviewer.post(send, {"addresses": pasted}, follow=True).text
    pick("Moon")
    offered = reviewer.get(f"{BRIEFINGS}{issue().pk}/send/").context["form"].initial["addresses"]
    assert offered.split() == [f"{name}@team.example" for name in "abcd"]
    assert Recipient.objects.count() == 4


def test_without_a_mail_server_nothing_is_promised(reviewer):
    pick("Tides")
    page = reviewer.post(f"{BRIEFINGS}{issue().pk}/send/", {"addresses": "a@team.example"})
    assert ("EMAIL_URL" in page.text, Recipient.objects.count()) == (True, 0)


def test_a_webhook_is_tested_and_its_address_is_never_shown(transactional_db, editor, site):
    receiver = WebhookReceiver(site)
    receiver.webhook.delete()
    fields = {"name": "Team", "on_relevant": "on", "enabled": "on", "_test": "1"}
    added = editor.post(f"{WEBHOOKS}add/", fields | {"url": site.url(SECRET_PATH)}, follow=True)
    receiver.webhook, receiver.reply = Webhook.objects.get(), Reply("", 404)
    changed = editor.post(f"{WEBHOOKS}{receiver.webhook.pk}/change/", fields, follow=True)
    invalid = editor.post(f"{WEBHOOKS}add/", {"url": site.url(SECRET_PATH)})

    assert "accepted the test" in added.text
    assert "the test failed. The receiver answered 404" in changed.text
    assert [payload["event"] for payload in receiver.payloads] == ["webhook.test"] * 2
    shown = [page.text for page in (added, changed, invalid, editor.get(WEBHOOKS))]
    assert SECRET_PATH not in str([shown, list(LogEntry.objects.values())])


@pytest.mark.parametrize("lookup", ["url__startswith=http", "secret__gt=whsec_"])
def test_the_list_of_webhooks_cannot_be_filtered_by_their_secrets(editor, lookup):
    assert editor.get(f"{WEBHOOKS}?{lookup}").status_code == 400


@pytest.mark.parametrize("url", ["ftp://a.example/x", "a.example", "http://[x/", "http://:80/"])
def test_a_webhook_needs_a_web_address(editor, url):
    page = editor.post(f"{WEBHOOKS}add/", {"name": "Team", "on_relevant": "on", "url": url})
    assert ("Give an address" in page.text, Webhook.objects.count()) == (True, 0)


def test_an_import_reports_by_line_and_does_only_what_its_user_may(reviewer, editor):
    plain = {"url": "https://a.example/1", "title": "Plain"}
    analysed = {"url": "https://a.example/2", "title": "B", "analysis": {"verdict": "relevant"}}
    of_new_topic = {"url": "https://a.example/3", "title": "C", "topic": "New"}

    page = upload(reviewer, plain, of_new_topic, topic=TopicFactory().pk, verdict="relevant")
    assert "Line 2: You may not add its topic" in page.text
    assert (Topic.objects.count(), Article.objects.get().analysis.verdict) == (1, "relevant")

    page = upload(editor, analysed, of_new_topic, verdict="relevant")
    assert "Line 1: It has an analysis, and you may not add analyses." in page.text
    assert Article.objects.get(title="C").awaiting


def test_a_file_that_cannot_be_imported_is_refused_in_the_form(reviewer, monkeypatch, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0  # so that it waits on disk, as a large one does
    assert "neither JSON Lines nor RIS" in upload(reviewer, "words").text
    monkeypatch.setattr(imports, "MOST_MEGABYTES", 0)
    assert "Use the command" in upload(reviewer, {}).text
