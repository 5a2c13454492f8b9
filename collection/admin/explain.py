"""The "Why is this missing?" page: `explain` in the admin."""

from typing import Any

from django.contrib.admin import ModelAdmin
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from collection.sources.explain import Disposition, explain

_TONES = {
    Disposition.STORED: "good",
    Disposition.DUPLICATE: "good",
    Disposition.BARRED: "warning",
    Disposition.WAITING: "warning",
    Disposition.FILTERED: "warning",
    Disposition.FAILED: "bad",
}


def urls(model_admin: "ModelAdmin[Any]") -> list[URLPattern]:
    view = model_admin.admin_site.admin_view(lambda request: _page(request, model_admin))
    return [path("explain/", view, name="collection_scrapersetting_explain")]


def _page(request: HttpRequest, model_admin: "ModelAdmin[Any]") -> HttpResponse:
    if not model_admin.has_view_permission(request):
        raise PermissionDenied
    typed = request.GET.get("url", "").strip()
    context = model_admin.admin_site.each_context(request)
    context |= {"title": "Why is this missing?", "opts": model_admin.opts, "typed": typed}
    if typed:
        try:
            explanation = explain(typed)
        except ValidationError as error:
            context["error"] = error.messages[0]
        else:
            answers = [(answer, _TONES.get(answer.verdict, "")) for answer in explanation.answers]
            context |= {"typed": explanation.url, "answers": answers}
    return TemplateResponse(request, "admin/collection/explain.html", context)
