"""The "Why is this missing?" page: `explain` in the admin."""

from typing import Any

from django.contrib.admin import ModelAdmin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path


def urls(model_admin: "ModelAdmin[Any]") -> list[URLPattern]:
    view = model_admin.admin_site.admin_view(_page)
    return [path("explain/", view, {"admin": model_admin}, "collection_scrapersetting_explain")]


def _page(request: HttpRequest, admin: "ModelAdmin[Any]") -> HttpResponse:
    if not admin.has_view_permission(request):
        raise PermissionDenied
    context = admin.admin_site.each_context(request) | {"title": "Why is this missing?"}
    return TemplateResponse(request, "admin/base_site.html", context)
