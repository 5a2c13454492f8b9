"""How far the workers have got with what editors are waiting for."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Q, Sum
from django.template.defaultfilters import pluralize

from collection.models import EntryState, ListedEntry, Run, ScraperSetting

_TO_FETCH = Q(state__in=[EntryState.WAITING, EntryState.REFETCH])


@dataclass(frozen=True, slots=True)
class Progress:
    text: str = ""
    is_busy: bool = False  # so the page keeps itself up to date


def progress_of(sources: Collection[ScraperSetting]) -> dict[int, Progress]:
    entries = ListedEntry.objects.filter(_TO_FETCH, source__in=[source.pk for source in sources])
    left = dict(entries.values_list("source").annotate(Count("state")))
    return {source.pk: _progress(source, left.get(source.pk, 0)) for source in sources}


def overall_progress() -> Progress:
    counts = ScraperSetting.objects.enabled().aggregate(
        running=Count("claimed_by"), queued=Count("requested_at", filter=Q(claimed_by=None))
    )
    running, queued = counts["running"], counts["queued"]
    parts = [f"{queued:,} source{pluralize(queued)} queued."] if queued else []
    if running:
        new = Run.objects.filter(finished_at=None).aggregate(new=Sum("new", default=0))["new"]
        parts.insert(0, f"Collecting from {running:,} source{pluralize(running)}: {new:,} new.")
    return Progress(" ".join(parts), is_busy=bool(parts))


def _progress(source: ScraperSetting, left: int) -> Progress:
    to_fetch = f"{left:,} article{pluralize(left)} to fetch"
    if not source.enabled:
        return Progress()
    if source.claimed_by_id:
        return Progress(f"Collecting: {to_fetch}" if left else "Collecting", is_busy=True)
    if source.requested_at:
        return Progress("Queued", is_busy=True)
    is_between_slices = source.unfinished and not source.retry_at
    return Progress(to_fetch if left else "", is_busy=is_between_slices)
