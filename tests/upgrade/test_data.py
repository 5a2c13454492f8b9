"""Everything that the release stored is there after the upgrade."""

import json

import pytest
from django.contrib.auth.models import Group
from django_q.models import Schedule

from config.installation import groups
from config.installation.schedules import SCHEDULES
from tests.upgrade.installations import every_row, records

pytestmark = pytest.mark.slow

# All that a migration may change or drop. Each has a test of its own for what takes its place.
REWRITTEN = {
    "django_q_ormq.payload",
    "django_q_schedule.func",
}
# The release's tables that its script leaves empty, as only a running worker or a login fills them.
EMPTY = {
    *("auth_user_user_permissions", "django_admin_log", "django_q_task"),
    *("collection_heartbeat", "collection_pageclaim"),
    *("processing_analyser", "processing_textchange"),
}


def test_the_release_made_rows_of_every_kind(released):
    empty = {table for table, rows in released.rows.items() if not rows}
    assert {table for table in empty if not table.startswith("axes_")} <= EMPTY
    states = {entry["state"] for entry in released.rows["collection_listedentry"].values()}
    assert states >= {"stored", "duplicate", "filtered", "waiting"}
    articles = released.articles.values()
    assert len({article["story"] for article in articles}) == len(articles) - 1
    assert any(article["arxiv"] and len(article["arxiv"]["sections"]) > 1 for article in articles)


def test_no_stored_value_is_lost_or_changed(released, upgraded):
    now = every_row()
    changes = {
        f"{table}.{column}": (value, found)
        for table, rows in released.rows.items()
        for key, row in rows.items()
        for column, value in row.items()
        if (found := now.get(table, {}).get(key, {}).get(column, "(gone)")) != value
        and not {table, f"{table}.{column}"} & REWRITTEN
    }
    assert changes == {}


def holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_exports_say_what_they_said(released, upgraded):
    articles = records(upgraded.today("export_articles"))
    assert list(articles) == list(released.articles)
    for key, old in released.articles.items():
        assert holds(articles[key], old), (articles[key], old)
    assert holds(json.loads(upgraded.today("export_sources")), released.sources)


def test_groups_gain_what_is_new_and_keep_the_administrators_changes(upgraded):
    def permissions(name):
        return set(Group.objects.get(name=name).permissions.values_list("codename", flat=True))

    assert permissions("Editors") == groups.codenames("Editors") - {"delete_topic"}
    assert permissions("Reviewers") == groups.codenames("Reviewers") | {"view_run"}


def test_schedules_are_all_there_once_and_keep_their_changes(upgraded):
    assert sorted(Schedule.objects.values_list("name", flat=True)) == sorted(
        [*SCHEDULES, "Their own"]
    )
    assert Schedule.objects.get(name="Prune history").minutes == 77


def test_migrating_again_changes_nothing(upgraded):
    before = every_row()
    upgraded.today("migrate")
    assert every_row() == before
