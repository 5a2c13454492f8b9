from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy
from django.utils import timezone

from collection.models import ScraperSetting
from processing.models import FailedTask, Failure, Stage
from tests.factories import SourceFactory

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
