from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, Permission
from django.db import OperationalError, connection
from django.utils import timezone
from django_q.signals import post_spawn

from collection.models import EntryState, Heartbeat, ListedEntry
from tests.factories import PASSWORD, ArticleFactory, SourceFactory, UserFactory

pytestmark = pytest.mark.django_db


def beat(minutes_ago):
    Heartbeat("here", timezone.now() - timedelta(minutes=minutes_ago)).save()


def test_health_needs_a_worker_and_no_overdue_source(client):
    def health():
        response = client.get("/health/")
        return response.status_code, response.json()["worker"], response.json()["overdue_sources"]

    SourceFactory()
    beat(minutes_ago=30)
    assert health() == (503, False, 0)
    beat(minutes_ago=1)
    assert health() == (200, True, 0)
    SourceFactory(last_run_at=timezone.now() - timedelta(hours=3))
    assert health() == (503, True, 1)


def test_health_reports_a_failing_database(client):
    def fail(*args):
        raise OperationalError

    with connection.execute_wrapper(fail):
        response = client.get("/health/")
    assert (response.status_code, response.json()["database"]) == (503, False)


def test_a_heartbeat_that_cannot_be_written_does_not_end_the_worker():
    def fail(execute, sql, *args):
        if "heartbeat" in sql:
            raise OperationalError("database is locked")
        return execute(sql, *args)

    with connection.execute_wrapper(fail):
        post_spawn.send(sender="django_q")
    assert not Heartbeat.objects.exists()


def test_the_admin_warns_while_no_worker_runs(editor):
    assert "with <code>./manage.py qcluster</code>" in editor.get("/admin/").text
    beat(minutes_ago=1)
    assert "No worker is running" not in editor.get("/admin/").text


def test_pages_carry_a_strict_policy(client):
    policy = client.get("/admin/login/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_guessing_passwords_locks_the_login(client):
    login = {"username": UserFactory().username}
    for _ in range(5):
        client.post("/admin/login/", login | {"password": "guess"})
    response = client.post("/admin/login/", login | {"password": PASSWORD})
    assert response.status_code == 429
    assert "Too many failed logins" in response.text


@pytest.mark.parametrize("model", ["schedule", "success", "failure", "ormq"])
def test_worker_pages_are_for_superusers_whatever_the_permissions(editor, admin_client, model):
    editor.user.user_permissions.set(Permission.objects.all())
    assert editor.get(f"/admin/django_q/{model}/").status_code == 403
    assert editor.get(f"/admin/django_q/{model}/add/").status_code == 403
    assert admin_client.get(f"/admin/django_q/{model}/").status_code == 200


def test_each_group_can_change_only_its_own_things():
    shared = {"apitoken", "article", "articleimport", "feed"}

    def can_change(group):
        granted = Group.objects.get(name=group).permissions.exclude(codename__startswith="view_")
        return set(granted.values_list("content_type__model", flat=True)) - shared

    assert can_change("Editors") == {"scrapersetting", "topic", "failedtask", "webhook"}
    assert can_change("Reviewers") == {"analysis", "briefing"}


def test_only_editors_can_have_an_article_fetched_again(editor, reviewer):
    source = SourceFactory()
    article = ArticleFactory(origin=source.origin)
    source.entries.create(url=article.url, url_hash=article.url_hash, state="stored", link_key=1)
    action = {"action": "fetch_again", "_selected_action": article.pk}

    for client, state in [(reviewer, EntryState.STORED), (editor, EntryState.REFETCH)]:
        client.post("/admin/processing/article/", action)
        assert ListedEntry.objects.get().state == state


def test_an_empty_list_says_what_it_is_for_unless_it_was_searched(admin_client):
    listed = admin_client.get("/admin/processing/topic/").text
    searched = admin_client.get("/admin/processing/topic/", {"q": "tides"}).text
    assert "A topic says what you are looking for" in listed
    assert "A topic says what you are looking for" not in searched
    assert "<h1>API tokens</h1>" in admin_client.get("/admin/processing/apitoken/").text
