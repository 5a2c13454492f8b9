"""When each host may be asked next."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import lru_cache
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from collection.models import Host
from collection.web.errors import HostPausedError, RunEndedError
from collection.web.shared_pace import SharedPace
from processing.text.links import is_arxiv_host

CONNECTIONS_PER_HOST = 2
UNPACED_CONNECTIONS = 4  # for the scripts and data of pages in the browser
BOOKING_SECONDS = 0.25
SHORT_PAUSE = timedelta(seconds=5)  # a run waits this long for a host, and skips it otherwise
LONGEST_CRAWL_DELAY = 30  # a longer one becomes a pause after every request
REFUSALS_BEFORE_A_PAUSE = 10  # answers of 429 in a row that name no time
PAUSE_AFTER_REFUSALS = timedelta(minutes=5)
ARXIV = "arxiv.org"


@lru_cache(maxsize=4096)
def host_name(url: str) -> str:
    """The unit of politeness. All of arXiv's hosts count as one."""
    if is_arxiv_host(url):
        return ARXIV
    parts = urlsplit(url)
    name = (parts.hostname or "").rstrip(".")[:255]
    return name if parts.port in (None, 80, 443) else f"{name}:{parts.port}"


class HostThrottle:
    """Keeps a run's requests to one host to its pace, its pauses and its connections."""

    def __init__(self, name: str, pace: SharedPace, closing: threading.Event) -> None:
        self.name = name
        self.paused_until: datetime | None = None
        self.interval: float = settings.GLEANERY_HOST_INTERVAL
        self._pace, self._closing = pace, closing
        self._refusals = 0
        self._last_request = -float("inf")
        self._connections = threading.Semaphore(CONNECTIONS_PER_HOST)
        self._unpaced_connections = threading.Semaphore(UNPACED_CONNECTIONS)
        self._queue = threading.Lock()

    @property
    def opens_at(self) -> float:
        """When to ask for a turn: a little early, so that booking it costs no time."""
        return self._last_request + max(self.interval - BOOKING_SECONDS, 0)

    @property
    def is_paused(self) -> bool:
        return self._pause_left() > SHORT_PAUSE.total_seconds()

    def slow_down(self, crawl_delay: float) -> None:
        if crawl_delay <= LONGEST_CRAWL_DELAY:
            self.interval = max(self.interval, crawl_delay)

    def pause(self, until: datetime) -> None:
        self.paused_until = max(until, self.paused_until or until)

    def note_answer(self, *, is_refusal: bool) -> None:
        self._refusals = self._refusals + 1 if is_refusal else 0
        if self._refusals >= REFUSALS_BEFORE_A_PAUSE:
            self.pause(timezone.now() + PAUSE_AFTER_REFUSALS)

    def refuse_if_paused(self) -> None:
        if self.paused_until and self.is_paused:
            raise HostPausedError(self.name, self.paused_until)

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._connections:
            with self._queue:
                self._wait_until(self.opens_at)
                if self.interval:
                    earliest = self._last_request + self.interval
                    self._wait_until(self._pace.book(self.name, self.interval, earliest))
                self._last_request = time.monotonic()
            yield

    @contextmanager
    def unpaced_turn(self) -> Iterator[None]:
        with self._unpaced_connections:
            self._wait_until(0)
            yield

    def sleep(self, seconds: float) -> None:
        if self._closing.wait(seconds):
            raise RunEndedError

    def _wait_until(self, moment: float) -> None:
        self.refuse_if_paused()
        while (wait := max(moment - time.monotonic(), self._pause_left())) > 0:
            self.sleep(wait)
            self.refuse_if_paused()

    def _pause_left(self) -> float:
        return (self.paused_until - timezone.now()).total_seconds() if self.paused_until else 0


class HostThrottles:
    def __init__(self) -> None:
        self.pace = SharedPace()
        self._throttles: dict[str, HostThrottle] = {}
        self._shared: dict[str, datetime] = {}
        self._closing = threading.Event()

    def __getitem__(self, name: str) -> HostThrottle:
        return self._throttles.get(name) or self._throttles.setdefault(
            name, HostThrottle(name, self.pace, self._closing)
        )

    @property
    def is_closed(self) -> bool:
        return self._closing.is_set()

    def share_pauses(self) -> None:
        """Tells other processes of the pauses that hosts have asked for, and learns theirs."""
        now = timezone.now()
        for host in Host.objects.filter(paused_until__gt=now):
            assert host.paused_until
            self[host.name].pause(host.paused_until)
            self._shared[host.name] = host.paused_until
        for name, throttle in list(self._throttles.items()):
            if (until := throttle.paused_until) and until > now and until != self._shared.get(name):
                Host.objects.update_or_create(name=name, defaults={"paused_until": until})

    def close(self) -> None:
        self._closing.set()
