"""Spaces the requests that all runs, on all machines, send to one host.

Each request books its moment in the host's row, by the database's clock, so clocks need not agree.
One thread books for all the others: it needs one connection, and one transaction serves many hosts.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from queue import SimpleQueue

from django.db import DatabaseError, connections, transaction
from django.db.models.functions import Now

from collection.models import Host
from collection.web.errors import RunEndedError

FORGOTTEN_AFTER = timedelta(days=1)
LONGEST_WAIT = 300  # seconds; a booking further ahead means that the clock was set back


@dataclass(slots=True)
class _Booking:
    host: str
    interval: float
    moment: float  # by time.monotonic(): the earliest that suits, and then the one that was given


class SharedPace:
    def __init__(self) -> None:
        self._wanted: SimpleQueue[_Booking] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1)
        self._is_used = False

    def book(self, host: str, interval: float, earliest: float) -> float:
        """When this process may next ask the host. Book one request to a host at a time."""
        self._is_used = True
        self._wanted.put(booking := _Booking(host, interval, earliest))
        try:
            booked = self._thread.submit(self._book_all)
        except RuntimeError:  # it has been shut down
            raise RunEndedError from None
        booked.result()
        return booking.moment

    def close(self) -> None:
        if self._is_used:
            self._thread.submit(_forget_idle_hosts)
            self._thread.submit(connections.close_all)
        self._thread.shutdown()

    def _book_all(self) -> None:
        if bookings := [self._wanted.get() for _ in range(self._wanted.qsize())]:
            try:
                _book({booking.host: booking for booking in bookings})
            except DatabaseError:  # the run's own pace still holds
                connections.close_all()


@transaction.atomic
def _book(bookings: dict[str, _Booking]) -> None:
    # In one order for all processes, or two could wait for each other.
    Host.objects.bulk_create([Host(name=name) for name in sorted(bookings)], ignore_conflicts=True)
    rows = Host.objects.filter(name__in=bookings).order_by("name").select_for_update()
    hosts, now = list(rows.annotate(now=Now())), time.monotonic()
    for host in hosts:
        booking = bookings[host.name]
        taken_for = ((host.next_request_at or host.now) - host.now).total_seconds()
        wait = max(booking.moment - now, taken_for if taken_for < LONGEST_WAIT else 0, 0)
        booking.moment = now + wait
        host.next_request_at = host.now + timedelta(seconds=wait + booking.interval)
    Host.objects.bulk_create(
        hosts, update_conflicts=True, unique_fields=["name"], update_fields=["next_request_at"]
    )


def _forget_idle_hosts() -> None:
    idle = Host.objects.filter(next_request_at__lt=Now() - FORGOTTEN_AFTER, free_at=None)
    with suppress(DatabaseError):
        idle.exclude(paused_until__gt=Now()).delete()
