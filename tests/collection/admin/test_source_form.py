from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from collection.admin.source_form import SourceForm
from collection.models import ARXIV_API, Condition, ScraperSetting
from tests.collection.admin.forms import SOURCES, soup, submit, text, values_in
from tests.factories import SourceFactory

pytestmark = pytest.mark.django_db


def errors(response):
    return [error.text for error in soup(response).select(".errorlist li")]


def with_cookie(url="https://feeds.example/feed"):
    source = SourceFactory(url=url)
    source.set_secret_headers({"Cookie": "id=sesame"})
    source.save()
    return source


@pytest.mark.parametrize(
    ("choice", "saved"), [("inherited", None), ("none", []), ("own", ["twin*", "-sponsored"])]
)
def test_keywords_are_a_three_way_choice_that_survives_a_second_save(editor, choice, saved):
    source = SourceFactory(keywords=["old"])
    submit(editor, source, keyword_choice=choice, keywords="twin*,\r\n-sponsored")
    assert source.keywords == saved
    submit(editor, source)
    assert source.keywords == saved


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"links": "//h2/a"}, "XPath"),
        ({"links": ""}, "needs a selector"),
        ({"content": "div["}, "not a CSS selector"),
        ({"keyword_choice": "own"}, "Enter a keyword"),
        ({"keyword_choice": "own", "keywords": "a*b"}, "only stand at the end"),
        ({"source": "ÉCOLE"}, "already has this name"),
        ({"url": "file:///notes.xml"}, "Enter a web address"),
        ({"source_type": "arxiv", "arxiv_query": 'ti:"open'}, "never closed"),
        ({"new_headers": "no colon"}, "Line 1"),
    ],
)
def test_a_bad_value_is_refused_with_one_reason(editor, changes, reason):
    SourceFactory(source="école")
    source = SourceFactory(source_type="blog", selectors={"links": "h2 a"})
    [error] = errors(submit(editor, source, **changes))
    assert reason in error
    assert source.selectors == {"links": "h2 a"}


def test_fields_that_do_not_suit_the_type_are_neither_checked_nor_kept(editor):
    source = SourceFactory(source_type="blog", selectors={"links": "h2 a"})
    submit(editor, source, source_type="arxiv", arxiv_query="cat:cs.AI", url="", title="[")
    assert (source.url, source.selectors) == (ARXIV_API, None)


def test_saving_leaves_alone_what_a_run_wrote_meanwhile(editor, monkeypatch):
    source, clean = SourceFactory(), SourceForm.clean

    def clean_during_a_run(form):
        ScraperSetting.objects.update(cursor={"read": "today"}, last_error="It failed.")
        return clean(form)

    monkeypatch.setattr(SourceForm, "clean", clean_during_a_run)
    submit(editor, source, source="Renamed")
    assert (source.source, source.origin.name) == ("Renamed", "Renamed")
    assert (source.cursor, source.last_error) == ({"read": "today"}, "It failed.")


@pytest.mark.parametrize(
    ("changes", "is_due"),
    [
        ({"url": "new.example/feed"}, True),
        ({"new_headers": "Key: 1"}, True),
        ({"source": "B"}, False),
    ],
)
def test_only_an_edit_that_may_mend_a_source_ends_its_back_off(editor, changes, is_due):
    source = SourceFactory(condition=Condition.BLOCKED, retry_at=timezone.now() + timedelta(1))
    submit(editor, source, **changes)
    assert ScraperSetting.objects.due().exists() == is_due


@pytest.mark.parametrize(
    "changes",
    [
        {"new_headers": "Key: sesame"},
        {"new_headers": "Key: sesame", "source": ""},
        {"new_headers": "sesame"},
        {"url": "https://desk:sesame@feeds.example/feed"},
        {"url": "desk:sesame@feeds.example/feed", "source": ""},
        {"url": "https://desk:open/sesame@feeds.example/feed"},
    ],
)
def test_a_secret_never_comes_back(editor, changes):
    source = with_cookie()
    answer = submit(editor, source, **changes)
    form, history = (editor.get(f"{SOURCES}{source.pk}/{view}/") for view in ("change", "history"))
    assert "sesame" not in answer.text + form.text + history.text + source.url
    assert ("Enter them once more" in answer.text) == bool(errors(answer))
    assert "Cookie" in soup(form).select_one("#source-status").text


def test_headers_are_added_replaced_and_removed(editor):
    source = with_cookie()
    submit(editor, source, url="https://desk:sesame@feeds.example/feed")
    submit(editor, source, new_headers="cookie: id=2")
    assert source.secrets.headers.keys() == {"Authorization", "cookie"}
    submit(editor, source, forget_headers="on")
    assert source.secret_headers == {}


def test_headers_do_not_move_with_the_address(editor):
    source = with_cookie()
    assert "are not sent to this address" in text(submit(editor, source, url="other.example"))
    assert source.secrets.for_url(source.url) == {}
    submit(editor, source, new_headers="Key: 1")
    assert source.secrets.for_url(source.url) == {"Key": "1"}


def test_someone_who_may_only_view_sees_the_settings_and_no_buttons(reviewer):
    reviewer.user.user_permissions.add(Permission.objects.get(codename="view_scrapersetting"))
    source = SourceFactory(selectors={"content": "div.story"})
    page = reviewer.get(f"{SOURCES}{source.pk}/change/")
    assert "div.story" in text(page)
    assert not soup(page).select("#content button")
    assert values_in(page).keys() == {"csrfmiddlewaretoken"}
    for view in ("press/disable", "test"):
        assert reviewer.post(f"{SOURCES}{source.pk}/{view}/").status_code == 403
