"""Everything that the release stored is there after the upgrade."""

import json
from pprint import pformat

import pytest
from django.contrib.auth.models import Group
from django_q.models import Schedule

from collection.models import ScraperSetting
from config.installation import groups
from config.installation.schedules import SCHEDULES
from processing.models import Article, FailedTask
from processing.models.analysis import Tagging, tag_key
from tests.upgrade.installations import every_row, records
from tests.upgrade.sites import TOKEN

pytestmark = pytest.mark.slow

# All that a migration may change or drop. Each has a test of its own for what takes its place.
REWRITTEN = {
    "collection_listedentry.link_key",  # of the cleaned address
    "collection_scrapersetting.cursor",
    "collection_scrapersetting.proposed_links",
    "django_q_ormq.payload",
    "django_q_schedule.func",
    "processing_analysis.history",
    "processing_article.awaiting",
    "processing_article.metadata",
    "processing_searchentry",
}
RENAMED = {"rules": "settings_hash"}
# The release's tables that its script leaves empty, as only a running worker or a login fills them.
EMPTY = {
    *("auth_user_user_permissions", "django_admin_log", "django_q_task"),
    *("collection_heartbeat", "collection_host", "collection_pageclaim"),
    *("processing_analyser", "processing_textchange"),
}


def mended(value):
    """A token leaves addresses, and a topic's name no longer reads as "no topic"."""
    if value == "null":
        return "null 1"
    return value.replace(f"?token={TOKEN}", "") if isinstance(value, str) else value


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
        if (found := now.get(table, {}).get(key, {}).get(RENAMED.get(column, column), "(gone)"))
        not in (value, mended(value))
        and not {table, f"{table}.{column}"} & REWRITTEN
    }
    assert not changes, pformat(changes)


def holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old, strict=True))
    return new in (old, mended(old))


def test_the_exports_say_what_they_said(released, upgraded):
    articles = records(upgraded.today("export_articles"))
    assert list(articles) == list(released.articles)
    for key, old in released.articles.items():
        old["metadata"].pop("sections", None)  # a receiver's stray copy of the paper's own
        assert articles[key]["metadata"] == old["metadata"]
        assert holds(articles[key], old), (articles[key], old)
    assert holds(json.loads(upgraded.today("export_sources")), released.sources)


def test_a_sources_token_is_gone_from_articles_and_failures(released, upgraded):
    assert sum(TOKEN in article["url"] for article in released.articles.values()) == 2
    assert TOKEN not in upgraded.today("export_articles")
    assert TOKEN not in str(list(FailedTask.objects.values()))
    assert TOKEN in upgraded.today("export_sources")


def test_a_proposed_selector_is_still_on_offer(upgraded):
    assert ScraperSetting.objects.get(source="Blog").proposed_selectors == {"links": "main h2 a"}


def test_the_queue_holds_exactly_the_articles_without_an_analysis(upgraded):
    assert set(Article.objects.filter(awaiting=True)) == set(Article.objects.filter(analysis=None))


def test_undo_history_became_revisions(upgraded):
    def history(article):
        return list(article.revisions.order_by("pk").values_list("username", "summary"))

    edited = Article.objects.get(title="Post edited")
    assert history(edited) == [
        ("gone", "First words."),
        ("ada", "Second words."),
        ("ben", "Third words: 日本語."),
    ]
    second = edited.revisions.get(username="ada")
    assert (second.key_points, second.tags) == (["- 5 degrees"], ["Washington, D.C."])
    for copy in Article.objects.filter(title="Post story"):
        assert history(copy) == [("ada", "Both copies."), ("ben", "Still both.")]
    confirmed = Article.objects.get(title="Post confirmed")
    assert history(confirmed) == [("", "A model wrote this."), ("ada", "A model wrote this.")]


def test_a_text_that_only_a_session_held_became_a_revision(upgraded):
    article = Article.objects.get(title="Post orphan")
    assert article.awaiting
    assert article.revisions.filter(summary="Taken back.", username="ben").exists()


def test_stored_tags_can_be_filtered_by(upgraded):
    tagged = Tagging.objects.filter(key=tag_key("LLM-agents"))
    titles = {tagging.article.title for tagging in tagged}
    assert titles == {"Post edited", "Post modelled", "Post confirmed"}


def test_articles_belong_to_every_source_that_listed_them(upgraded):
    articles = records(upgraded.today("export_articles")).values()
    shared = next(article for article in articles if article["title"] == "Post awaiting")
    assert (shared["source_name"], shared["topic"]) == ("Notes", "Farming")
    assert sorted(shared["sources"]) == ["Members", "Notes"]
    assert sorted(shared["topics"]) == ["Farming", "Trade"]
    for article in articles:
        assert article["source_name"] in article["sources"]
        assert article["topic"] in [None, *article["topics"]]
    assert shared["id"] in records(upgraded.today("export_articles", "--topic", "Trade"))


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
