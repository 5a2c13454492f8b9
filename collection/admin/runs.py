"""The history of runs. A run that is under way writes its counts every few seconds."""

from datetime import timedelta

from django.contrib import admin
from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html

from collection.admin.records import ConditionFilter, RecordAdmin, badge, day_and_time
from collection.models import Run
from collection.monitoring.runs import WITH_FAILURES, is_live, live_runs


def state_badge(run: Run) -> str:
    if is_live(run):
        return badge("Running", "running")
    if run.interrupted or not run.finished_at:
        return badge("Interrupted", "bad")
    if not run.failed and not run.pages_missed:
        return badge("Finished", "good")
    failures = reverse("admin:processing_failedtask_changelist", query={"run": str(run.pk)})
    return format_html('<a href="{}">{}</a>', failures, badge("With failures", "warning"))


def failure_count(run: Run) -> str:
    missed = run.pages_missed
    note = f"{missed:,} page{pluralize(missed)} not read" if missed else ""
    return format_html("{}<small>{}</small>", f"{run.failed:,}", note)


class OutcomeFilter(ConditionFilter):
    title = parameter_name = "outcome"
    LABELS = {"new": "With new articles", "failed": "With failures", "interrupted": "Interrupted"}

    def conditions(self) -> dict[str, Q]:
        has_died = Q(finished_at=None) & ~Q(pk__in=live_runs())  # though no later run has said so
        return {
            "new": Q(new__gt=0),
            "failed": WITH_FAILURES,
            "interrupted": Q(interrupted=True) | has_died,
        }


@admin.register(Run)
class RunAdmin(RecordAdmin):
    when_empty = "There has been no run of late."
    list_display = fields = ("started", "state", "sources", "new", "known", "filtered", "failures")
    list_filter = [OutcomeFilter]
    lookups = ("outcome",)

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

    @admin.display(description="failed", ordering="failed")
    def failures(self, run: Run) -> str:
        return failure_count(run)
