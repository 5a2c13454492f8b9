"""The buttons that act on one source, in the list and above its form."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from collection.admin import source_actions
from collection.models import ScraperSetting
from collection.sources import editing, on_demand


@require_POST
def press(request: HttpRequest, model_admin: Any, pk: int, button: str) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    if button not in _BUTTONS:
        raise Http404
    row = ScraperSetting.objects.filter(pk=pk)
    get_object_or_404(row)
    _BUTTONS[button](model_admin, request, row)
    came_from = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(came_from, request.get_host()):
        return redirect(came_from)
    return redirect("admin:collection_scrapersetting_change", pk)


@transaction.atomic
def _accept_proposal(model_admin: Any, request: HttpRequest, row: source_actions.Sources) -> None:
    source = row.get()
    if not source.proposed_links or request.POST.get("proposal") != source.proposed_links:
        messages.warning(request, "That proposal no longer stands, so nothing was changed.")
        return
    source.selectors = (source.selectors or {}) | {"links": source.proposed_links}
    if not editing.save_changes(source, ["selectors"]):
        on_demand.collect_now(row)
    model_admin.log_change(request, source, "Accepted the proposed links selector.")
    messages.success(request, f"“{source}” now finds its posts with {source.proposed_links}")


_BUTTONS = {
    "collect": source_actions.collect_now,
    "enable": source_actions.enable,
    "disable": source_actions.disable,
    "accept": _accept_proposal,
}
