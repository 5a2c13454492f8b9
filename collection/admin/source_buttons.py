"""The buttons that act on one source, in the list and above its form."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from collection.admin import source_actions
from collection.admin.pages import go_back
from collection.admin.source_actions import Sources
from collection.admin.source_status import proposal_of
from collection.models import ScraperSetting
from collection.sources import editing, on_demand


@require_POST
def press(request: HttpRequest, model_admin: Any, pk: int, button: str) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    if button not in BUTTONS:
        raise Http404
    row = ScraperSetting.objects.filter(pk=pk)
    get_object_or_404(row)
    BUTTONS[button](model_admin, request, row)
    return go_back(request, "admin:collection_scrapersetting_change", pk)


@transaction.atomic
def _accept_proposal(model_admin: Any, request: HttpRequest, row: Sources) -> None:
    source = row.select_for_update().get()
    proposal = proposal_of(source)
    if not proposal or request.POST.get("proposal") != proposal:
        messages.warning(request, "That proposal no longer stands, so nothing was changed.")
        return
    source.selectors = (source.selectors or {}) | source.proposed_selectors
    _save_and_collect(source, "selectors", row)
    model_admin.log_change(request, source, "Accepted the proposed selectors.")
    messages.success(request, f"“{source}” now uses {proposal}")


@transaction.atomic
def _use_browser(model_admin: Any, request: HttpRequest, row: Sources) -> None:
    source = row.get()
    source.use_browser = True
    _save_and_collect(source, "use_browser", row)
    model_admin.log_change(request, source, "Turned on the browser.")
    messages.success(request, f"“{source}” is now read with a browser.")


def _dismiss_gap(model_admin: Any, request: HttpRequest, row: Sources) -> None:
    source = row.get()
    if not source.gap:
        return
    if request.POST.get("gap") != source.gap:
        messages.warning(request, "More has been missed since, so the warning stays.")
        return
    on_demand.dismiss_gap(row)
    model_admin.log_change(request, source, f"Dismissed the warning: {source.gap}")
    messages.success(request, "The warning is dismissed, and kept in the source's history.")


def _save_and_collect(source: ScraperSetting, field: str, row: Sources) -> None:
    editing.save_changes(source, [field], may_collect=False)
    on_demand.collect_now(row)


BUTTONS: dict[str, Callable[[Any, HttpRequest, Sources], Any]] = {
    "collect": source_actions.collect_now,
    "older": source_actions.collect_older,
    "enable": source_actions.enable,
    "disable": source_actions.disable,
    "accept": _accept_proposal,
    "browser": _use_browser,
    "dismiss-gap": _dismiss_gap,
}
