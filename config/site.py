"""The admin site. It is created before models can load, so their imports are lazy."""

from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.template.response import TemplateResponse

lazy from collection.models import Heartbeat
lazy from config.dashboard import panels_for
lazy from config.menu import beyond_the_menu, menu_for
lazy from processing.management.base import program


class BackOffice(AdminSite):
    site_header = site_title = "Gleanery"
    index_title = "Dashboard"
    index_template = "admin/dashboard/index.html"
    site_url = None
    enable_nav_sidebar = False  # the header has a menu, which also fits a phone

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        return context | {
            "menu": menu_for(request, context["available_apps"]),
            "other_apps": beyond_the_menu(context["available_apps"]),
            "program": program(),
            "no_worker": request.user.is_staff and not Heartbeat.objects.recent().exists(),
        }

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        return super().index(request, panels_for(request) | (extra_context or {}))
