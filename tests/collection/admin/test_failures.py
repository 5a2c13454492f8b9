from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy
from django.utils import timezone

from collection.models import ScraperSetting
from processing.models import FailedTask, Failure, Stage
from tests.collection.admin.forms import soup, text
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import listing, page, publish
from tests.server import Reply

LOG = reverse_lazy("admin:processing_failedtask_changelist")


def fail(source=None, cause="It broke.", url="https://notes.example/feed", **changes):
    origin_id = (source or SourceFactory()).origin_id
    task = FailedTask.objects.record(Failure(Stage.DISCOVER, origin_id, url, cause))
    FailedTask.objects.filter(pk=task.pk).update(**changes)
    return task


def shown(client, **query):
    return list(client.get(LOG, query).context["cl"].result_list)


def act(client, action, *tasks):
    data = {"action": action, "_selected_action": [task.pk for task in tasks]}
    return client.post(LOG, data, follow=True)


def test_unresolved_failures_come_first_and_filters_narrow_them(editor):
    now = timezone.now()
    old = fail(SourceFactory(source="Field Notes"), failed_at=now - timedelta(days=3))
    given_up = fail(cause="The server answered 404.", next_try_at=None)
    resolved = fail(resolved_at=now)
    assert shown(editor) == [given_up, old, resolved]
    assert shown(editor, state="given_up") == shown(editor, q="answered 404") == [given_up]
    assert shown(editor, origin__id__exact=old.origin_id) == shown(editor, q="field") == [old]
    assert shown(editor, stage__exact="fetch") == []


def test_retry_asks_for_a_run_and_says_what_it_cannot_retry(editor):
    source = SourceFactory()
    response = act(editor, "retry", fail(source), fail(SourceFactory(enabled=False)))
    assert "1 failure will be tried again" in response.text
    assert "1 failure cannot be retried" in response.text
    assert ScraperSetting.objects.get(requested_at__isnull=False) == source


def test_resolve_closes_only_the_chosen(editor):
    chosen, other = fail(), fail()
    assert "1 failure marked as resolved" in act(editor, "resolve", chosen).text
    assert FailedTask.objects.unresolved().get() == other


@pytest.mark.parametrize("view", ["change", "delete"])
def test_the_log_cannot_be_edited(admin_client, view):
    url = reverse(f"admin:processing_failedtask_{view}", args=[fail().pk])
    assert admin_client.post(url, {"cause": "Other", "post": "yes"}).status_code == 403


def test_a_sources_text_stays_text(editor):
    fail(cause="<script>1</script>", url="javascript:alert(1)")
    page = editor.get(LOG).text
    assert "&lt;script&gt;1" in page
    assert 'href="javascript' not in page


def test_more_failures_and_sources_take_no_more_queries(editor, django_assert_num_queries):
    fail()
    with CaptureQueriesContext(connection) as few:
        editor.get(LOG)
    for _ in range(10):
        fail()
    SourceFactory(source="Never broken")
    with django_assert_num_queries(len(few)):
        assert "Never broken" not in editor.get(LOG).text


def test_reviewers_are_kept_out(reviewer):
    assert act(reviewer, "resolve", fail()).status_code == 403


@pytest.mark.parametrize("value", ["9" * 30, "9" * 5000, "oats", "\0"])
def test_an_id_that_nothing_has_shows_no_failures(editor, value):
    fail()
    assert shown(editor, origin__id__exact=value) == shown(editor, run=value) == []


def test_every_link_of_the_filters_works(editor):
    fail()
    for link in soup(editor.get(LOG)).select("#changelist-filter a, thead a"):
        assert editor.get(f"{LOG}{link['href']}").status_code == 200


@pytest.mark.parametrize("settings_", [{"enabled": False}, {"interval_minutes": None}])
def test_no_next_try_is_promised_where_no_worker_will_come(editor, settings_):
    fail(SourceFactory(**settings_))
    assert soup(editor.get(LOG)).select_one(".field-state .badge").text == "On hold"
    assert shown(editor, state="retrying") == []


@pytest.mark.parametrize("way_back", ["retry", "explain"])
def test_a_given_up_post_can_be_asked_for_after_resolve(editor, site, way_back):
    site["/"] = listing("a")
    SourceFactory(url=site.url("/"), source_type="blog", selectors={"links": "h2 a"})
    run()
    act(editor, "resolve", FailedTask.objects.get())
    site["/posts/a"] = page("Post a")
    if way_back == "retry":
        assert (
            "1 failure will be tried again" in act(editor, "retry", FailedTask.objects.get()).text
        )
    else:
        FailedTask.objects.all().delete()
        answer = editor.get(
            reverse("admin:collection_scrapersetting_explain"), {"url": site.url("/posts/a")}
        )
        asked = editor.post(soup(answer).select_one(".answer form")["action"], follow=True)
        assert "will be tried again" in text(asked)
    run()
    assert titles() == ["Post a"]


def test_resolve_holds_on_a_page_that_is_still_being_tried(editor, site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=503)
    run()
    act(editor, "resolve", FailedTask.objects.get())
    run(), run()
    assert not FailedTask.objects.unresolved().exists()
    assert (titles(), len(site.hits("/posts"))) == (["Post a"], 1)


def test_retry_promises_nothing_when_full_text_is_off(editor, site):
    SourceFactory(url=publish(site, "a"))
    site["/posts/a"] = Reply(status=403)
    run()
    ScraperSetting.objects.update(fetch_full_text=False)
    answer = act(editor, "retry", FailedTask.objects.get()).text
    assert "cannot be retried" in answer
    assert "will be tried again" not in answer


def test_a_sources_query_is_not_in_the_log(editor, site):
    SourceFactory(url=site.url("/feed?token=SESAME"))
    run()
    assert "404" in (log := editor.get(LOG).text)
    assert "SESAME" not in log
    assert shown(editor, q="SESAME") == []
