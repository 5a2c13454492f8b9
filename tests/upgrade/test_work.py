"""The team carries on where the release left off."""

import json

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils.module_loading import import_string
from django_q.models import Failure, OrmQ, Schedule, Success

from collection.models import ScraperSetting
from processing.models import Article, FailedTask, Stage, Topic
from tests import running
from tests.samples import page, prose, publish
from tests.upgrade import sites
from tests.upgrade.installations import records

pytestmark = pytest.mark.slow


def test_collecting_brings_what_waited_and_nothing_twice(released, upgraded):
    site, before = released.site, running.titles()
    publish(site, "mended", at="/broken")
    site["/posts/late"] = page("Post late")
    site.requests.clear()

    report = json.loads(upgraded.today("collect", "--json"))
    # Now every feed is read in full, as it is when it has changed.
    ScraperSetting.objects.filter(source_type="rss").update(cursor={})
    again = json.loads(upgraded.today("collect", "--json"))

    assert (report["new"], again["new"]) == (2, 0)
    assert [source["error"] for source in report["sources"]] == [None] * 5
    assert running.titles() == sorted([*before, "Post late", "Post mended"])
    assert prose("Post late")[0] in Article.objects.get(title="Post late").content
    assert {request.path for request in site.hits("/posts/")} == {"/posts/late", "/posts/mended"}
    assert site.hits("/members")[0].headers["X-Api-Key"] == sites.API_KEY
    assert not FailedTask.objects.unresolved().filter(stage=Stage.DISCOVER).exists()


def test_a_new_copy_joins_a_story_of_the_release(released, upgraded):
    publish(released.site, "reprint", at="/broken")
    released.site["/posts/reprint"] = page("Post story")
    upgraded.today("collect", "--source", "Broken")
    copy = Article.objects.get(url__endswith="/reprint")
    assert Article.objects.filter(story=copy.story).count() == 3
    assert copy.analysis.summary == "Still both."


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("zymurgy", "Paper 1"),
        ('"A. Author"', "Paper 1"),
        ("https://arxiv.org/abs/2613.00001", "Paper 1"),
        ("日本語", "Post edited"),
        ('"post orphan"', "Post orphan"),
    ],
)
def test_search_finds_sections_authors_addresses_analyses_and_titles(upgraded, words, title):
    found = records(upgraded.today("export_articles", "--search", words))
    assert [record["title"] for record in found.values()] == [title]


def test_the_releases_verdicts_rank_the_queue(upgraded):
    upgraded.today("rank")
    waiting = records(
        upgraded.today("export_articles", "--status", "awaiting", "--topic", "Farming")
    )
    assert {type(record["score"]) for record in waiting.values()} == {float}


def test_a_worker_runs_every_task_that_was_queued(upgraded):
    queued = {task.task_id() for task in OrmQ.objects.all()}
    assert len(queued) == 6
    with running.launch("qcluster") as cluster:
        try:
            running.wait_until(lambda: not OrmQ.objects.exists())
        finally:
            cluster.terminate()
    assert list(Failure.objects.values_list("func", "result")) == []
    assert queued <= set(Success.objects.values_list("pk", flat=True))
    assert not Topic.objects.filter(name="Doomed").exists()
    assert not FailedTask.objects.unresolved().filter(stage=Stage.RECEIVER).exists()
    for schedule in Schedule.objects.all():
        assert callable(import_string(schedule.func))


def test_tokens_sessions_and_passwords_still_work(released, upgraded, settings):
    token = {"Authorization": f"Bearer {released.token}"}
    listed = Client().get("/api/articles", headers=token).json()["results"]
    assert {record["id"] for record in listed} == released.articles.keys()

    browser = Client()
    browser.cookies["sessionid"] = released.session
    assert browser.get("/admin/processing/article/").status_code == 200

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert User.objects.get(username="ada").check_password("released")


def test_every_list_and_every_rows_page_opens(upgraded):
    browser = Client()
    root = User.objects.create_superuser("root")
    browser.force_login(root, backend="django.contrib.auth.backends.ModelBackend")
    home = browser.get("/admin/")
    for app in admin.site.get_app_list(home.wsgi_request):
        for listed in filter(lambda listed: listed["admin_url"], app["models"]):
            model = listed["model"]
            name = f"admin:{model._meta.app_label}_{model._meta.model_name}_change"
            pages = [reverse(name, args=[row.pk]) for row in model.objects.all()]
            for url in [listed["admin_url"], *pages]:
                assert browser.get(url, follow=True).status_code == 200, url
