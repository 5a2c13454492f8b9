"""The "Why is this missing?" page: `explain` in the admin."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from collection.admin.pages import page
from collection.models import ListedEntry
from collection.sources import retrying
from collection.sources.explain import explain
from collection.sources.explain.answers import Disposition

_TONES = {
    Disposition.STORED: "good",
    Disposition.DUPLICATE: "good",
    Disposition.BARRED: "warning",
    Disposition.WAITING: "warning",
    Disposition.FILTERED: "warning",
    Disposition.FAILED: "bad",
}


def answers(request: HttpRequest, model_admin: Any) -> HttpResponse:
    if not model_admin.has_view_permission(request):
        raise PermissionDenied
    context: dict[str, Any] = {}
    if typed := request.GET.get("url", "").strip():
        try:
            explanation = explain(typed)
        except ValidationError as error:
            context = {"typed": typed, "error": error.messages[0]}
        else:
            toned = [(answer, _TONES.get(answer.verdict, "")) for answer in explanation.answers]
            context = {"typed": explanation.url, "answers": toned}
    return page(request, model_admin, "explain", "Why is this missing?", **context)


@require_POST
def try_again(request: HttpRequest, model_admin: Any, pk: int) -> HttpResponse:
    if not model_admin.has_change_permission(request):
        raise PermissionDenied
    row = ListedEntry.objects.filter(pk=pk)
    entry = get_object_or_404(row)
    if retrying.retry_entries(row):
        messages.success(request, "It will be tried again in the background.")
    elif not entry.source.enabled:
        messages.warning(request, "It cannot be tried while its source is switched off.")
    return redirect(reverse("admin:collection_scrapersetting_explain", query={"url": entry.url}))
