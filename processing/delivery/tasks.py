"""What workers do for delivery. The database says what is due, so a task may run twice."""

import time
from collections.abc import Iterator

from django_q.tasks import async_task

from processing.delivery.briefings import mailing
from processing.delivery.webhooks import sending

SLICE_SECONDS = 45


def call_webhooks() -> None:
    _work_through(sending.make_due_calls(), "call_webhooks")


def send_briefings() -> None:
    _work_through(mailing.send_due_emails(), "send_briefings")


def _work_through(steps: Iterator[None], task: str) -> None:
    """Leaves the rest to a new task before this one's time is up."""
    end = time.monotonic() + SLICE_SECONDS
    if any(time.monotonic() > end for _ in steps):
        async_task(f"{__name__}.{task}")
