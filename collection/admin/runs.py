"""The history of runs. A run that is under way writes its counts every few seconds."""

from datetime import timedelta

from django.contrib import admin
from django.utils import timezone
from django.utils.html import format_html

from collection.admin.records import ConditionFilter, RecordAdmin, day_and_time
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


class OutcomeFilter(ConditionFilter):
    title = parameter_name = "outcome"
    CONDITIONS = {
        "new": ("With new articles", {"new__gt": 0}),
        "failed": ("With failures", {"failed__gt": 0}),
        "interrupted": ("Interrupted", {"interrupted": True}),
    }


@admin.register(Run)
class RunAdmin(RecordAdmin):
    list_display = fields = ("started", "state", "sources", "new", "known", "filtered", "failed")
    list_filter = [OutcomeFilter]

    class Media:
        js = ["collection/runs.js"]

    @admin.display(ordering="started_at")
    def started(self, run: Run) -> str:
        moment = day_and_time(run.started_at)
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
        note = f"{again} still awaiting" if again else ""
        return format_html("{}<small>{}</small>", run.duplicate + again, note)
