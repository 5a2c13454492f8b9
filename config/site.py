"""The admin site."""

from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest


class BackOffice(AdminSite):
    site_header = site_title = "Gleanery"
    index_title = "Dashboard"
    site_url = None

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from collection.models import Heartbeat  # the site is created before models can load

        no_worker = request.user.is_staff and not Heartbeat.objects.recent().exists()
        return super().each_context(request) | {"no_worker": no_worker}
