from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from collection.models import Run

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
