"""The admin site."""

from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.template.response import TemplateResponse


class BackOffice(AdminSite):
    site_header = site_title = "Gleanery"
    index_title = "Dashboard"
    index_template = "admin/dashboard/index.html"
    site_url = None

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from collection.models import Heartbeat  # the site is created before models can load

        no_worker = request.user.is_staff and not Heartbeat.objects.recent().exists()
        return super().each_context(request) | {"no_worker": no_worker}

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        from config.dashboard import panels_for

        return super().index(request, panels_for(request) | (extra_context or {}))
