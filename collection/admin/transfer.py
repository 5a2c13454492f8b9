"""Importing and exporting sources in the admin."""

from typing import Any

from django.contrib.admin import ModelAdmin
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path


def urls(model_admin: "ModelAdmin[Any]") -> list[URLPattern]:
    view = model_admin.admin_site.admin_view(_to_come)
    return [
        path(f"{name}/", view, name=f"collection_scrapersetting_{name}")
        for name in ("import", "export")
    ]


def _to_come(request: HttpRequest) -> HttpResponse:
    raise Http404
