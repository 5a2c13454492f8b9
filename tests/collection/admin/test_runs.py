from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from collection.models import Run
from processing.models import FailedTask, Failure, Stage
from tests.collection.admin.forms import soup, text
from tests.factories import SourceFactory
from tests.running import run
from tests.samples import publish
from tests.server import Reply

RUNS = "/admin/collection/run/"
LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "Running"),
        ({"alive_at": LONG_AGO}, "Interrupted"),
        ({"finished_at": LONG_AGO, "interrupted": True}, "Interrupted"),
        ({"finished_at": LONG_AGO, "failed": 2}, "With failures"),
        ({"finished_at": LONG_AGO}, "Finished"),
    ],
)
def test_a_run_shows_its_state_and_counts(editor, fields, state):
    Run.objects.create(trigger="worker", new=37, **fields)
    page = editor.get(reverse("admin:collection_run_changelist")).text
    assert f">{state}</span>" in page
    assert '"field-new">37<' in page


@pytest.mark.parametrize("view", ["change", "delete"])
def test_runs_cannot_be_edited(admin_client, view):
    url = reverse(f"admin:collection_run_{view}", args=[Run.objects.create(trigger="worker").pk])
    assert admin_client.post(url, {"post": "yes"}).status_code == 403


def test_a_run_that_died_is_among_the_interrupted_before_any_worker_finds_it(editor):
    Run.objects.create(trigger="worker")
    dead = Run.objects.create(trigger="worker", alive_at=LONG_AGO)
    assert list(editor.get(RUNS, {"outcome": "interrupted"}).context["cl"].result_list) == [dead]


def test_a_run_whose_pages_were_all_refused_says_so_and_leads_to_them(editor, site):
    source = SourceFactory(url=publish(site, "a", "b", "c"))
    FailedTask.objects.record(Failure(Stage.RECEIVER, source.origin_id, "", "From before."))
    for name in "abc":
        site[f"/posts/{name}"] = Reply(status=403)
    run()
    for page in (editor.get(RUNS, {"outcome": "failed"}), editor.get("/admin/")):
        assert "3 pages not read" in text(page)
        link = soup(page).find("span", string="With failures").parent["href"]
        assert len(editor.get(link).context["cl"].result_list) == 3
