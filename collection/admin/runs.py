"""The history of runs. A run that is under way writes its counts every few seconds."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from collection.models import Run
from collection.pipeline.claims import SILENT_RUN_IS_DEAD


def is_running(run: Run) -> bool:
    return not run.finished_at and timezone.now() - run.alive_at < SILENT_RUN_IS_DEAD


def state_badge(run: Run) -> str:
    if is_running(run):
        label, tone = "Running", "running"
    elif run.interrupted or not run.finished_at:
        label, tone = "Interrupted", "bad"
    else:
        label, tone = ("With failures", "warning") if run.failed else ("Finished", "good")
    return format_html('<span class="badge {}">{}</span>', tone, label)


class OutcomeFilter(admin.SimpleListFilter):
    title = parameter_name = "outcome"
    CONDITIONS: dict[str, tuple[str, dict[str, Any]]] = {
        "new": ("With new articles", {"new__gt": 0}),
        "failed": ("With failures", {"failed__gt": 0}),
        "interrupted": ("Interrupted", {"interrupted": True}),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.CONDITIONS.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Run]) -> QuerySet[Run]:
        _, condition = self.CONDITIONS.get(self.value() or "", ("", {}))
        return queryset.filter(**condition)


@admin.register(Run)
class RunAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = fields = ("started", "state", "sources", "new", "known", "filtered", "failed")
    list_display_links = None
    list_filter = [OutcomeFilter]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    class Media:
        css = {"all": ["collection/records.css"]}
        js = ["collection/runs.js"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False  # it would free the claims of a run that is under way

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Runs", **(extra_context or {})})

    @admin.display(ordering="started_at")
    def started(self, run: Run) -> str:
        moment = f"{timezone.localtime(run.started_at):%Y-%m-%d %H:%M:%S}"
        return format_html(
            "{}<small>{} on {}</small>", moment, run.get_trigger_display(), run.machine
        )

    def state(self, run: Run) -> str:
        # An interrupted run is closed only when a later one finds it.
        end = run.finished_at if run.finished_at and not run.interrupted else run.alive_at
        took = timedelta(seconds=max(round((end - run.started_at).total_seconds()), 0))
        return format_html("{}<small>{}</small>", state_badge(run), took)

    @admin.display(description="duplicate")
    def known(self, run: Run) -> str:
        again = run.duplicate_needs_analysis
        note = f"{again} sent on again" if again else ""
        return format_html("{}<small>{}</small>", run.duplicate + again, note)
