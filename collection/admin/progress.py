"""How far the workers have got with what editors are waiting for."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Q
from django.template.defaultfilters import pluralize

from collection.models import EntryState, ListedEntry, ScraperSetting
from collection.monitoring.runs import live_runs

_TO_FETCH = Q(state__in=[EntryState.WAITING, EntryState.REFETCH])


@dataclass(frozen=True, slots=True)
class Progress:
    text: str = ""
    is_busy: bool = False  # so the page keeps itself up to date


def progress_of(sources: Collection[ScraperSetting]) -> dict[int, Progress]:
    entries = ListedEntry.objects.filter(_TO_FETCH, source__in=[source.pk for source in sources])
    left, live = dict(entries.values_list("source").annotate(Count("state"))), live_runs()
    return {s.pk: _progress(s, left.get(s.pk, 0), s.claimed_by_id in live) for s in sources}


def overall_progress() -> Progress:
    live = live_runs()
    is_running = Q(claimed_by__in=live)
    counts = ScraperSetting.objects.enabled().aggregate(
        running=Count("pk", filter=is_running), queued=Count("requested_at", filter=~is_running)
    )
    running, queued = counts["running"], counts["queued"]
    parts = [f"{queued:,} source{pluralize(queued)} queued."] if queued else []
    if running:
        new = sum(run.new for run in live.values())
        parts.insert(0, f"Collecting from {running:,} source{pluralize(running)}: {new:,} new.")
    return Progress(" ".join(parts), is_busy=bool(parts))


def _progress(source: ScraperSetting, left: int, is_running: bool) -> Progress:
    to_fetch = f"{left:,} article{pluralize(left)} to fetch" if left else ""
    if not source.enabled:
        return Progress()
    if is_running:
        return Progress(": ".join(filter(None, ["Collecting", to_fetch])), is_busy=True)
    if source.requested_at:
        return Progress("Queued", is_busy=True)
    if source.claimed_by_id:
        return Progress(": ".join(filter(None, ["Interrupted", to_fetch])), is_busy=True)
    is_between_slices = source.unfinished and not source.retry_at
    return Progress(to_fetch, is_busy=is_between_slices)
