"""Shares out sources and pages between runs that overlap, on one machine or several."""

import random
import socket
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from collection.models import (
    Condition,
    PageClaim,
    Run,
    ScraperSetting,
    SourceQuerySet,
    Trigger,
    presence,
)
from collection.models.source import due_for_listing
from collection.pipeline.report import Report
from processing.db import bulk
from processing.models.failure import back_off

SILENT_RUN_IS_DEAD = timedelta(minutes=3)  # on this machine, a death is seen at once
CRASHES_BEFORE_BACKING_OFF = 3


class Claims:
    def __init__(self, run: Run, sources: SourceQuerySet, report: Report) -> None:
        self.run = run
        self._sources, self._report = sources, report
        self.unclaimed = deque(_hosts_in_turn(sources))

    def claim_sources(self, count: int) -> list[tuple[ScraperSetting, bool]]:
        """Each source won, and whether it is due to be listed and not only to be carried on."""
        wanted = [self.unclaimed.popleft() for _ in range(min(count, len(self.unclaimed)))]
        free = self._sources.filter(pk__in=wanted, claimed_by=None)
        if self.run.trigger == Trigger.COMMAND:  # an overlapping run may just have done it
            free = free.filter(Q(last_run_at=None) | Q(last_run_at__lt=self.run.started_at))
        with transaction.atomic():
            free = free.order_by("pk").select_for_update(no_key=True)
            won = list(free.values_list("pk", flat=True))
            ScraperSetting.objects.filter(pk__in=won).update(claimed_by=self.run)
        rows = ScraperSetting.objects.select_related("topic")
        found: dict[int, Any] = rows.annotate(is_due=due_for_listing(timezone.now())).in_bulk(
            wanted
        )
        self._report.busy += [found[pk].source for pk in found.keys() - won]
        return [(found[pk], found[pk].is_due) for pk in wanted if pk in won and pk in found]

    def still_held(self) -> set[int]:
        return set(self.run.claimed_sources.filter(enabled=True).values_list("pk", flat=True))

    def claim_pages(self, url_hashes: Collection[str]) -> set[str]:
        # Sorted, so that two runs cannot deadlock on each other's rows.
        claims = [(url_hash, self.run.pk) for url_hash in sorted(url_hashes)]
        bulk.insert(PageClaim, ["url_hash", "run"], claims, unique=["url_hash"])
        mine = PageClaim.objects.filter(pk__among=url_hashes, run=self.run)
        return set(mine.values_list("pk", flat=True))

    def show_life(self) -> None:
        sources = self._report.sources
        missed = sum(source.pages_missed for source in sources)
        progress = self._report.totals() | {"sources": len(sources), "pages_missed": missed}
        Run.objects.filter(pk=self.run.pk).update(alive_at=Now(), **progress)


@contextmanager
def claiming(
    token: UUID, trigger: Trigger, sources: SourceQuerySet, report: Report
) -> Iterator[Claims]:
    """An error leaves the claims in place: the next run frees them, as after a crash."""
    run = Run.objects.create(
        id=token, trigger=trigger, machine=socket.gethostname(), alive_at=Now()
    )
    claims = Claims(run, sources, report)
    yield claims
    claims.show_life()
    _close(run, interrupted=False)


def free_dead_runs(*, blame_sources: bool = True) -> None:
    """A worker's death counts against its sources, unless it was killed on purpose."""
    is_silent = Q(alive_at__lt=Now() - SILENT_RUN_IS_DEAD)
    for run in Run.objects.filter(finished_at=None).annotate(is_silent=is_silent):
        if run.is_silent or presence.has_ended(run.pk):
            with transaction.atomic():
                run.claimed_sources.update(unfinished=True)
                # A command may just have been interrupted.
                if blame_sources and run.trigger == Trigger.WORKER:
                    _count_crash(run)
                _close(run, interrupted=True)


def _close(run: Run, *, interrupted: bool) -> None:
    run.claimed_sources.update(claimed_by=None)
    PageClaim.objects.filter(run=run).delete()
    Run.objects.filter(pk=run.pk).update(finished_at=timezone.now(), interrupted=interrupted)


def _count_crash(run: Run) -> None:
    run.claimed_sources.update(crashes=F("crashes") + 1)
    for source in run.claimed_sources.filter(crashes__gte=CRASHES_BEFORE_BACKING_OFF):
        # At random, so that the innocent part company with the one that is to blame.
        wait = back_off(source.crashes - CRASHES_BEFORE_BACKING_OFF + 1) * random.uniform(1, 3)
        ScraperSetting.objects.filter(pk=source.pk).update(
            retry_at=timezone.now() + wait,
            requested_at=None,
            condition=Condition.UNREADABLE,
            last_error=f"The last {source.crashes} runs died while collecting this source.",
        )


def _hosts_in_turn(sources: SourceQuerySet) -> list[int]:
    """Longest-waiting first, but one from each host before any host's second."""
    by_need = sources.order_by(
        F("requested_at").asc(nulls_last=True), F("last_run_at").asc(nulls_first=True), "pk"
    )
    seen: Counter[str] = Counter()
    turns = {}
    for pk, url in by_need.values_list("pk", "url"):
        host = urlsplit(url).netloc
        turns[pk] = seen[host]
        seen[host] += 1
    return sorted(turns, key=turns.__getitem__)
