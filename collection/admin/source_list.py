"""The list of sources: its filter by state, and its columns."""

from datetime import datetime
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from collection.admin.pages import TEMPLATES
from collection.admin.source_status import SourceSummary, summaries
from collection.models import ScraperSetting
from collection.monitoring.health import STATES

ATTENTION = "attention"


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        """Only the states that some source is in, and the one that is chosen."""
        ranks = set(model_admin.get_queryset(request).order_by().values_list("health", flat=True))
        shown = [s for rank, s in enumerate(STATES) if rank in ranks or s.key == self.value()]
        return [(ATTENTION, "Needs attention"), *((state.key, state.label) for state in shown)]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if not (wanted := self.value()):
            return queryset
        ranks = [
            rank
            for rank, state in enumerate(STATES)
            if state.key == wanted or (wanted == ATTENTION and state.needs_attention)
        ]
        return queryset.filter(health__in=ranks)


class SourceChangeList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        found = summaries(self.result_list)
        can_change = self.model_admin.has_change_permission(request)
        for source in self.result_list:
            source.status, source.can_change = found[source.pk], can_change


def _status(source: ScraperSetting) -> SourceSummary:
    status: SourceSummary = vars(source)["status"]
    return status


@admin.display(description="state", ordering="health")
def state(source: ScraperSetting) -> str:
    return render_to_string(f"{TEMPLATES}/source/state_cell.html", {"status": _status(source)})


@admin.display(description="last run", ordering="last_run_at")
def last_run(source: ScraperSetting) -> str:
    return format_html('<span id="run-{}" data-live>{}</span>', source.pk, _ago(source.last_run_at))


@admin.display(description="last new", ordering="last_new_at")
def last_new(source: ScraperSetting) -> str:
    return format_html(
        '<a id="new-{}" data-live href="{}" title="Its articles">{}</a>',
        source.pk,
        _status(source).articles_url,
        _ago(source.last_new_at),
    )


@admin.display(description="relevant")
def relevant(source: ScraperSetting) -> str:
    return str(_status(source).relevance) or "-"


@admin.display(description="on", ordering="enabled")
def switch(source: ScraperSetting) -> str:
    return render_to_string(f"{TEMPLATES}/source/switch.html", {"source": source})


def _ago(moment: datetime | None) -> str:
    if moment is None:
        return "never"
    is_fresh = (timezone.now() - moment).total_seconds() < 60
    return "just now" if is_fresh else f"{timesince(moment, depth=1)} ago"


COLUMNS: list[Any] = [
    *("source", switch, state, "source_type", "topic", last_run, last_new, relevant)
]
