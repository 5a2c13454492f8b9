"""What the editors' pages share."""

from typing import Any

from django.contrib.admin import ModelAdmin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme

TEMPLATES = "admin/collection"


def go_back(request: HttpRequest, otherwise: str, *args: Any) -> HttpResponse:
    came_from = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(came_from, request.get_host()):
        return redirect(came_from)
    return redirect(otherwise, *args)


def page(
    request: HttpRequest, model_admin: ModelAdmin[Any], name: str, title: str, **context: Any
) -> TemplateResponse:
    context |= model_admin.admin_site.each_context(request)
    context |= {"title": title, "opts": model_admin.opts}
    return TemplateResponse(request, f"{TEMPLATES}/{name}.html", context)
