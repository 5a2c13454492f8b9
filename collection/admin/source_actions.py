"""What can be done to many sources at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from collection.admin.pages import page
from collection.models import ScraperSetting
from collection.sources import editing, on_demand

type Sources = QuerySet[ScraperSetting]

NAMES_SHOWN = 10


@admin.action(description="Collect now", permissions=["change"])
def collect_now(model_admin: Any, request: HttpRequest, sources: Sources) -> None:
    if queued := on_demand.collect_now(sources):
        messages.success(request, f"Queued {_count(queued)} to be collected.")
    if skipped := sources.filter(enabled=False).count():
        messages.warning(request, f"Left out as switched off: {_count(skipped)}.")


@admin.action(description="Collect older posts", permissions=["change"])
def collect_older(model_admin: Any, request: HttpRequest, sources: Sources) -> None:
    chosen = sources.count()
    if queued := on_demand.collect_older(sources):
        messages.success(request, f"Queued the older posts of {_count(queued)}.")
    if skipped := chosen - queued:
        messages.warning(request, f"Left out as switched off or complete: {_count(skipped)}.")


@admin.action(description="Enable", permissions=["change"])
def enable(model_admin: Any, request: HttpRequest, sources: Sources) -> None:
    with transaction.atomic():
        _record(request, sources, "Switched on")
        editing.switch(sources, on=True)


@admin.action(description="Disable", permissions=["change"])
def disable(model_admin: Any, request: HttpRequest, sources: Sources) -> None:
    with transaction.atomic():
        _record(request, sources, "Switched off")
        editing.switch(sources, on=False)


@admin.action(description="Set topic…", permissions=["change"])
def set_topic(model_admin: Any, request: HttpRequest, sources: Sources) -> HttpResponse | None:
    note = "Articles that are already stored keep the topic that they have."
    return _set(model_admin, request, sources, "topic", "Set the topic of", note)


@admin.action(description="Set interval…", permissions=["change"])
def set_interval(model_admin: Any, request: HttpRequest, sources: Sources) -> HttpResponse | None:
    return _set(
        model_admin,
        request,
        sources,
        "interval_minutes",
        "Set the interval of",
        shortened_interval=None,
    )


@admin.action(description="Delete…", permissions=["delete"])
def delete_selected(
    model_admin: Any, request: HttpRequest, sources: Sources
) -> HttpResponse | None:
    """Django's own would post every id back, which fails beyond a thousand."""
    if "post" not in request.POST:
        note = "Their articles and analyses are kept."
        return _ask(model_admin, request, sources, "Delete", note)
    with transaction.atomic():
        messages.success(request, f"Deleted {_subject(sources)}.")
        model_admin.log_deletions(request, sources)
        editing.delete(sources)
    return None


ACTIONS = [collect_now, collect_older, enable, disable, set_topic, set_interval, delete_selected]


def _set(
    model_admin: Any,
    request: HttpRequest,
    sources: Sources,
    field: str,
    verb: str,
    note: str = "",
    **also: Any,
) -> HttpResponse | None:
    model_field: Any = ScraperSetting._meta.get_field(field)
    options = {"empty_label": f"No {field}"} if model_field.is_relation else {}
    form = forms.Form(request.POST if "post" in request.POST else None)
    form.fields[field] = model_field.formfield(validators=model_field.validators, **options)
    if not form.is_valid():
        return _ask(model_admin, request, sources, verb, note, form)
    with transaction.atomic():
        _record(request, sources, verb)
        sources.update(**form.cleaned_data, **also)
    return None


def _ask(
    model_admin: Any,
    request: HttpRequest,
    sources: Sources,
    verb: str,
    note: str,
    form: forms.Form | None = None,
) -> HttpResponse:
    kept = ("action", "select_across", ACTION_CHECKBOX_NAME)
    return page(
        request,
        model_admin,
        "source/confirm",
        f"{verb} {_subject(sources)}",
        note=note,
        form=form,
        verb="Apply" if form else verb,
        is_dangerous=form is None,
        back=request.get_full_path(),
        names=sources.values_list("source", flat=True)[:NAMES_SHOWN],
        more=max(sources.count() - NAMES_SHOWN, 0),
        choice=[(name, value) for name in kept for value in request.POST.getlist(name)],
    )


def _record(request: HttpRequest, sources: Sources, verb: str) -> None:
    """Comes before the change, after which the list's filter may no longer find the sources."""
    assert request.user.pk
    LogEntry.objects.log_actions(request.user.pk, sources, CHANGE, f"{verb} the source.")
    messages.success(request, f"{verb} {_subject(sources)}.")


def _subject(sources: Sources) -> str:
    count = sources.count()
    return f"“{sources.get()}”" if count == 1 else _count(count)


def _count(number: int) -> str:
    return f"{number:,} source{pluralize(number)}"
