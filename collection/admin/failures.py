"""The failure log. It is here, and not in processing, because "Retry" fetches."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator

from collection.admin.records import ConditionFilter, RecordAdmin, badge, day_and_time
from collection.models import Run, ScraperSetting
from collection.sources import retrying
from processing import analysis
from processing.models import FailedTask, Origin, Stage
from processing.models.failure import FailedTaskQuerySet
from processing.text.cleaning import one_line
from processing.text.links import absolute_url

_LONGEST_ADDRESS_SHOWN = 90


def _will_be_tried() -> Q:
    """A next try is due, and a worker will come for it."""
    scheduled = ScraperSetting.objects.enabled().exclude(interval_minutes=None).values("origin")
    needs_no_source = [Stage.RECEIVER, Stage.WEBHOOK, *([Stage.ANALYSE] * analysis.is_on())]
    by_a_run = Q(stage__in=[Stage.DISCOVER, Stage.FETCH, Stage.STORE], origin__in=scheduled)
    return Q(resolved_at=None, next_try_at__isnull=False) & (
        Q(stage__in=needs_no_source) | by_a_run
    )


class StateFilter(ConditionFilter):
    title = parameter_name = "state"
    LABELS = {
        "unresolved": "Unresolved",
        "retrying": "To be tried again",
        "given_up": "Given up",
        "resolved": "Resolved",
    }

    def conditions(self) -> dict[str, Q]:
        return {
            "unresolved": Q(resolved_at=None),
            "retrying": _will_be_tried(),
            "given_up": Q(resolved_at=None, next_try_at=None),
            "resolved": Q(resolved_at__isnull=False),
        }


class _LinkedFilter(admin.SimpleListFilter):
    """Shows only the row that a link has chosen, as there may be thousands."""

    model: type[Origin | Run]

    def condition(self, chosen: Any) -> Q:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        value = request.GET.get(str(self.parameter_name), "")
        try:
            self.chosen = self.model.objects.filter(pk=value).first()
        except ValidationError, ValueError:
            self.chosen = None
        return [(value, str(self.chosen or "Unknown"))] if value else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(self.condition(self.chosen)) if self.chosen else queryset.none()


class SourceFilter(_LinkedFilter):
    title, parameter_name, model = "source", "origin__id__exact", Origin

    def condition(self, chosen: Origin) -> Q:
        return Q(origin=chosen)


class RunFilter(_LinkedFilter):
    """A failure has one row however often it recurs, so this is what was failing at the time."""

    title, parameter_name, model = "run", "run", Run

    def condition(self, chosen: Run) -> Q:
        end = chosen.finished_at or timezone.now()
        return Q(failed_at__gte=chosen.started_at, first_failed_at__lte=end)


@admin.register(FailedTask)
class FailureAdmin(RecordAdmin):
    when_empty = "Nothing has failed of late."
    actions = ["retry", "resolve"]
    list_display = fields = ("problem", "source", "state", "last_failed")
    list_filter = [StateFilter, "stage", "failed_at", SourceFilter, RunFilter]
    lookups = (
        "state",
        "stage__exact",
        "failed_at__gte",
        "failed_at__lt",
        "origin__id__exact",
        "run",
    )
    ordering = [F("resolved_at").desc(nulls_first=True), "-failed_at"]
    search_fields = ["origin__name", "url", "cause"]
    search_help_text = "By source, address or cause."

    def get_queryset(self, request: HttpRequest) -> QuerySet[FailedTask]:
        # Joining the sources would be done for the whole log, before it is sorted.
        failures: QuerySet[FailedTask] = super().get_queryset(request).prefetch_related("origin")
        return failures.annotate(will_be_tried=_will_be_tried())

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[FailedTask], search_term: str
    ) -> tuple[QuerySet[FailedTask], bool]:
        """As one phrase, and with no join, which would compare a name for every failure."""
        if not (phrase := one_line(search_term)):
            return queryset, False
        named = Q(origin__in=Origin.objects.filter(name__icontains=phrase))
        return queryset.filter(named | Q(url__contains=phrase) | Q(cause__icontains=phrase)), False

    def has_act_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("processing.change_failedtask")

    @admin.action(description="Retry", permissions=["act"])
    def retry(self, request: HttpRequest, failures: FailedTaskQuerySet) -> None:
        chosen, count = failures.count(), retrying.retry(failures)
        if count:
            messages.success(request, f"{_failures(count)} will be tried again in the background.")
        if count < chosen:
            messages.warning(
                request,
                f"{_failures(chosen - count)} cannot be retried: nothing is missing any more, or "
                "the source, its full text, the analyser or the webhook is switched off or gone.",
            )

    @admin.action(description="Resolve", permissions=["act"])
    def resolve(self, request: HttpRequest, failures: FailedTaskQuerySet) -> None:
        chosen, count = failures.unresolved().count(), retrying.resolve(failures)
        if count or not chosen:
            messages.success(
                request, f"{_failures(count)} marked as resolved, and no longer tried."
            )
        if count < chosen:
            messages.warning(
                request,
                f"{_failures(chosen - count)} cannot be resolved while the source itself is "
                "failing. Correct the source, or switch it off.",
            )

    def problem(self, failure: FailedTask) -> str:
        address = Truncator(failure.url).chars(_LONGEST_ADDRESS_SHOWN)
        if url := absolute_url(failure.url, ""):
            address = format_html('<a href="{}" rel="noreferrer">{}</a>', url, address)
        stage = failure.get_stage_display()
        return format_html("{}<small>{}: {}</small>", failure.cause, stage, address)

    def source(self, failure: FailedTask) -> str:
        if not failure.origin_id:
            return ""
        return format_html(
            '<a href="{}?origin__id__exact={}" title="Only this source’s failures">{}</a>',
            reverse("admin:processing_failedtask_changelist"),
            failure.origin_id,
            failure.origin,
        )

    @admin.display(ordering="next_try_at")
    def state(self, failure: FailedTask) -> str:
        if failure.resolved_at:
            state, note = badge("Resolved", "good"), day_and_time(failure.resolved_at)
        elif not failure.next_try_at:
            state, note = badge("Given up", "bad"), ""
        elif vars(failure)["will_be_tried"]:
            state, note = badge("Next try", "warning"), day_and_time(failure.next_try_at)
        else:
            state, note = badge("On hold", ""), "Switched off, or by hand only"
        return format_html("{}<small>{}</small>", state, note)

    @admin.display(ordering="failed_at")
    def last_failed(self, failure: FailedTask) -> str:
        attempts = f"{failure.attempts} attempt{pluralize(failure.attempts)}"
        return format_html("{}<small>{}</small>", day_and_time(failure.failed_at), attempts)


def _failures(count: int) -> str:
    return f"{count:,} failure{pluralize(count)}"
