"""The failure log. It is here, and not in processing, because "Retry" fetches."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from collection.admin.records import ConditionFilter, RecordAdmin, day_and_time
from collection.models import ScraperSetting
from collection.sources import on_demand
from processing import analysis
from processing.models import FailedTask, Origin, Stage
from processing.models.failure import FailedTaskQuerySet
from processing.text.cleaning import one_line
from processing.text.links import absolute_url

_LONGEST_ADDRESS_SHOWN = 90


class StateFilter(ConditionFilter):
    title = parameter_name = "state"
    CONDITIONS = {
        "unresolved": ("Unresolved", {"resolved_at": None}),
        "retrying": ("To be tried again", {"resolved_at": None, "next_try_at__isnull": False}),
        "given_up": ("Given up", {"resolved_at": None, "next_try_at": None}),
        "resolved": ("Resolved", {"resolved_at__isnull": False}),
    }


class ChosenSourceFilter(admin.RelatedFieldListFilter):
    """Lists only the source that was clicked in the table, as there may be thousands."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        chosen = [pk for pk in self.lookup_val or [] if pk.isdecimal()]
        return list(Origin.objects.filter(pk__in=chosen).values_list("pk", "name"))

    def has_output(self) -> bool:
        return bool(self.lookup_val)


@admin.register(FailedTask)
class FailureAdmin(RecordAdmin):
    actions = ["retry", "resolve"]
    list_display = fields = ("problem", "source", "state", "last_failed")
    list_filter = [StateFilter, "stage", "failed_at", ("origin", ChosenSourceFilter)]
    ordering = [F("resolved_at").desc(nulls_first=True), "-failed_at"]  # type: ignore[list-item]
    search_fields = ["origin__name", "url", "cause"]
    search_help_text = "By source, address or cause."

    def get_queryset(self, request: HttpRequest) -> QuerySet[FailedTask]:
        # Joining the sources would be done for the whole log, before it is sorted.
        return super().get_queryset(request).prefetch_related("origin")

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
        unresolved = failures.unresolved()
        collecting = ScraperSetting.objects.enabled().values("origin")
        needs_no_source = [Stage.RECEIVER, *([Stage.ANALYSE] if analysis.is_on() else [])]
        possible = unresolved.filter(stage__in=needs_no_source) | unresolved.filter(
            origin__in=collecting, stage__in=[Stage.DISCOVER, Stage.FETCH, Stage.STORE]
        )
        chosen, count = failures.count(), possible.count()
        on_demand.retry(possible)
        if count:
            messages.success(request, f"{_failures(count)} will be tried again in the background.")
        if count < chosen:
            messages.warning(
                request,
                f"{_failures(chosen - count)} cannot be retried: already resolved, "
                "or the source or the analyser is switched off or gone.",
            )

    @admin.action(description="Resolve", permissions=["act"])
    def resolve(self, request: HttpRequest, failures: FailedTaskQuerySet) -> None:
        messages.success(request, f"{_failures(failures.resolve())} marked as resolved.")

    def problem(self, failure: FailedTask) -> str:
        address = Truncator(failure.url).chars(_LONGEST_ADDRESS_SHOWN)
        if url := absolute_url(failure.url, ""):
            address = format_html('<a href="{}" rel="noreferrer">{}</a>', url, address)
        stage = failure.get_stage_display()
        return format_html("{}<small>{}: {}</small>", failure.cause, stage, address)

    def source(self, failure: FailedTask) -> str:
        return format_html(
            '<a href="{}?origin__id__exact={}" title="Only this source’s failures">{}</a>',
            reverse("admin:processing_failedtask_changelist"),
            failure.origin_id,
            failure.origin,
        )

    @admin.display(ordering="next_try_at")
    def state(self, failure: FailedTask) -> str:
        if failure.resolved_at:
            tone, label, moment = "good", "Resolved", day_and_time(failure.resolved_at)
        elif failure.next_try_at:
            tone, label, moment = "warning", "Next try", day_and_time(failure.next_try_at)
        else:
            tone, label, moment = "bad", "Given up", ""
        return format_html('<span class="badge {}">{}</span><small>{}</small>', tone, label, moment)

    @admin.display(ordering="failed_at")
    def last_failed(self, failure: FailedTask) -> str:
        attempts = f"{failure.attempts} attempt{pluralize(failure.attempts)}"
        return format_html("{}<small>{}</small>", day_and_time(failure.failed_at), attempts)


def _failures(count: int) -> str:
    return f"{count:,} failure{pluralize(count)}"
