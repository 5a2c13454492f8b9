from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from collection.admin.source_form import SourceForm
from collection.models import ARXIV_API, Condition, ScraperSetting
from processing.models import Article
from tests.collection.admin.forms import SOURCES, soup, submit, text, values_in
from tests.factories import SourceFactory, TopicFactory
from tests.running import run
from tests.samples import page, publish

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


def test_a_form_left_open_saves_only_what_was_changed_in_it(editor):
    source = SourceFactory(selectors={"title": "h1"}, prompt_override="One\nTwo")
    url = f"{SOURCES}{source.pk}/change/"
    left_open = values_in(editor.get(url)) | {"author": ".by", "fetch_full_text": ""}
    meanwhile = {
        "enabled": False,
        "topic": TopicFactory(),
        "keywords": ["oats"],
        "prompt_override": "New",
    }
    ScraperSetting.objects.update(selectors={"title": "h2"}, **meanwhile)
    refused = editor.post(url, left_open | {"interval_minutes": "0"})
    editor.post(url, values_in(refused) | {"interval_minutes": "5"})
    source.refresh_from_db()
    assert {name: getattr(source, name) for name in meanwhile} == meanwhile
    assert source.selectors == {"title": "h2", "author": ".by"}
    assert (source.interval_minutes, source.fetch_full_text) == (5, False)


def test_history_names_only_what_changed(editor):
    source = SourceFactory(keywords=["oats"], topic=TopicFactory())
    submit(editor, source, interval_minutes=5)
    assert "Changed Interval in minutes." in text(editor.get(f"{SOURCES}{source.pk}/history/"))


def test_a_new_interval_replaces_a_shortened_one(editor):
    source = SourceFactory(shortened_interval=15)
    submit(editor, source, interval_minutes=30)
    assert source.shortened_interval is None


def test_a_sitemap_needs_no_links_selector(editor):
    source = SourceFactory()
    submit(editor, source, source_type="blog", path_prefix="/news/", use_browser="on")
    assert (source.source_type, source.path_prefix, source.use_browser) == ("blog", "/news/", True)


def test_new_selectors_can_be_applied_to_the_stored_articles(editor, site):
    source = SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = page("Post a").replace(
        "</h1>", "</h1><h2>The real title</h2><p class=ad>Buy oats.</p>"
    )
    run()
    assert "Apply them" not in text(submit(editor, source, source="Renamed"))
    assert "Stored already" in text(submit(editor, source, "test", title="h2", remove=".ad"))
    offer = soup(submit(editor, source, title="h2", remove=".ad")).select_one(
        ".messagelist .warning a"
    )
    assert "Fetch 1 article of “Renamed” again" in text(editor.get(offer["href"]))
    editor.post(offer["href"])
    run()
    article = Article.objects.get()
    assert article.title == "The real title"
    assert "Buy oats" not in article.content
