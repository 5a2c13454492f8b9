import pytest
from django.utils.module_loading import import_string
from django_q.models import OrmQ, Schedule
from django_q.tasks import async_task

from config.installation import install
from config.installation.schedules import MOVED, SCHEDULES

pytestmark = pytest.mark.django_db


def test_every_function_that_is_named_exists():
    for function in [*(function for function, _ in SCHEDULES.values()), *MOVED.values()]:
        assert function is None or callable(import_string(function))


def test_schedules_and_queued_tasks_follow_a_function_that_moved_or_went(monkeypatch):
    monkeypatch.setitem(MOVED, "old.prune", "collection.tasks.prune_history")
    monkeypatch.setitem(MOVED, "old.gone", None)
    Schedule.objects.filter(name="Prune history").update(func="old.prune", minutes=7)
    Schedule.objects.create(func="old.gone")
    for function in ("old.prune", "old.gone", "their.own"):
        async_task(function, 5)

    install()

    assert Schedule.objects.get(func="collection.tasks.prune_history").minutes == 7
    assert Schedule.objects.count() == len(SCHEDULES)
    queued = [(task.func(), task.args()) for task in OrmQ.objects.order_by("pk")]
    assert queued == [("collection.tasks.prune_history", (5,)), ("their.own", (5,))]
