"""One request to arXiv at a time, and a rest after it, counted over every process and machine.

The turn is a row in the database, and its times are the database's, so clocks need not agree.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now

from collection.models import Host, presence
from collection.web.pacing import ARXIV, HostThrottle

ARXIV_MINIMUM_INTERVAL = 3
_POLL_SECONDS = 0.1


def arxiv_interval(host: str) -> float:
    interval: float = settings.GLEANERY_ARXIV_INTERVAL
    return max(interval, ARXIV_MINIMUM_INTERVAL) if host == ARXIV else interval


@contextmanager
def arxiv_turn(throttle: HostThrottle, holder: UUID) -> Iterator[None]:
    rest = timedelta(seconds=max(arxiv_interval(throttle.name), throttle.interval))
    # Should the holder's machine vanish, the turn is free once its request must have ended.
    lease = timedelta(seconds=4 * settings.GLEANERY_FETCH_TIMEOUT) + rest
    Host.objects.get_or_create(name=throttle.name)
    row = Host.objects.filter(name=throttle.name)
    while True:
        host = row.get()
        if host.paused_until:
            throttle.pause(host.paused_until)
        throttle.refuse_if_paused()
        if row.filter(Q(free_at=None) | Q(free_at__lte=Now())).update(
            holder=holder, free_at=Now() + lease
        ):
            break
        if host.holder and presence.has_ended(host.holder):
            row.filter(holder=host.holder).update(holder=None, free_at=Now() + rest)
        throttle.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        pause = {"paused_until": throttle.paused_until} if throttle.paused_until else {}
        row.filter(holder=holder).update(holder=None, free_at=Now() + rest, **pause)
