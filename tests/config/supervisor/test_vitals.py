import pytest
from django_q.conf import Conf

from config.supervisor.reports import Step
from config.supervisor.vitals import HANG_SECONDS, Vitals

SENTINEL, PUSHER, MONITOR, WORKERS = 1, 2, 3, [4, 5]
LATER = HANG_SECONDS + 1


def later(*, waiting=0, done=0, busy=(), polled=False):
    vitals = Vitals(now=0)
    for worker in busy:
        vitals.note(Step.STARTED, worker, 100 + worker, now=0)
    if polled:
        vitals.note(Step.POLLED, PUSHER, [], LATER)
    status = {"pusher": PUSHER, "monitor": MONITOR, "workers": WORKERS}
    status |= {"task_q_size": waiting, "done_q_size": done}
    vitals.note(Step.GUARDED, SENTINEL, status, LATER)
    return vitals


@pytest.mark.parametrize(
    ("situation", "hanging"),
    [
        ({"polled": True}, None),
        ({"waiting": 1, "busy": WORKERS}, None),
        ({"waiting": 1, "busy": WORKERS[:1]}, "idle worker"),
        ({"polled": True, "done": 1}, "monitor"),
        ({}, "pusher"),
    ],
)
def test_a_process_hangs_when_it_has_work_and_takes_no_step(situation, hanging):
    assert later(**situation).hanging(LATER) == hanging


def test_a_silent_sentinel_hangs():
    assert later(polled=True).hanging(2 * LATER) == "sentinel"


def test_a_worker_may_end_only_after_its_last_task():
    vitals = Vitals(now=0)
    for task in range(Conf.RECYCLE):
        assert not vitals.is_recycled(4)
        vitals.note(Step.STARTED, 4, task, now=0)
        assert not vitals.is_recycled(4)
        vitals.note(Step.FINISHED, 4, None, now=0)
    assert vitals.is_recycled(4)
