import codecs

import pytest
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse_lazy

from collection.models import ScraperSetting
from tests.collection.admin.forms import SOURCES, soup
from tests.factories import SourceFactory, TopicFactory

IMPORT = reverse_lazy("admin:collection_scrapersetting_import")
EXPORT = reverse_lazy("admin:collection_scrapersetting_export")
EXPLAIN = reverse_lazy("admin:collection_scrapersetting_explain")


def test_nothing_is_saved_until_the_preview_is_confirmed(editor):
    rows = b"source,url\n<b>Notes</b>,https://me:hunter2@notes.example/\nBad,ftp://me:hunter2@b.example"
    preview = editor.post(IMPORT, {"file": SimpleUploadedFile("sources.opml", rows)})
    assert "&lt;b&gt;Notes" in preview.text
    assert "Cannot be imported" in preview.text
    assert "hunter2" not in preview.text
    assert not ScraperSetting.objects.exists()

    confirmation = {"previewed": preview.context["previewed"]}
    assert "1 created, 0 updated" in editor.post(IMPORT, confirmation, follow=True).text
    assert ScraperSetting.objects.get().secrets.headers
    assert "1 created, 0 updated" in editor.post(IMPORT, confirmation, follow=True).text
    assert not any("file" in session.get_decoded() for session in Session.objects.all())


def test_a_login_session_is_no_preview(editor):
    response = editor.post(IMPORT, {"previewed": editor.session.session_key}, follow=True)
    assert "too old" in response.text


def test_an_import_that_changes_nothing_offers_no_button(editor):
    response = editor.post(IMPORT, {"pasted": SourceFactory().url})
    assert "would change nothing" in response.text
    assert 'name="previewed"' not in response.text


@pytest.mark.parametrize(("pasted", "error"), [("", "choose a file"), ("[{", "line 1, column 3")])
def test_the_form_says_what_is_wrong(editor, pasted, error):
    assert error in editor.post(IMPORT, {"pasted": pasted}).text


@pytest.mark.parametrize("name", ["json", "opml", "csv"])
def test_an_export_is_a_download(editor, name):
    source = SourceFactory()
    response = editor.get(EXPORT, {"format": name})
    assert source.url in response.text
    assert response["Content-Disposition"].endswith(f'.{name}"')


def test_an_export_from_a_searched_list_has_what_was_found(editor):
    SourceFactory(source="Café")
    SourceFactory(source="Other")
    page = editor.get(SOURCES, {"q": "caf"})
    assert "Export the 1 found" in page.text
    download = editor.get(soup(page).find("a", string="CSV")["href"]).content
    assert download.startswith(codecs.BOM_UTF8)
    assert ("Café" in download.decode(), "Other" in download.decode()) == (True, False)


def test_changing_a_topic_by_import_needs_the_right_to(editor):
    TopicFactory(name="Farm")
    Group.objects.get(name="Editors").permissions.remove(
        Permission.objects.get(codename="change_topic")
    )
    pasted = '[{"url": "notes.example", "topic": "Farm", "topic_prompt": "Other"}]'
    assert editor.post(IMPORT, {"pasted": pasted}).status_code == 403


def test_the_explain_page_answers_or_says_what_to_enter(editor):
    answer = editor.get(EXPLAIN, {"url": "notes.example/a"}).text
    assert "Never listed" in answer
    assert "Enter a web address" in editor.get(EXPLAIN, {"url": "\0 nonsense"}).text


def test_reviewers_are_kept_out(reviewer):
    assert {reviewer.get(url).status_code for url in (IMPORT, EXPORT, EXPLAIN)} == {403}
    assert reviewer.post(IMPORT, {"pasted": "notes.example"}).status_code == 403
