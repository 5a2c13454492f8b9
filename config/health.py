"""The endpoint that monitoring asks. It needs no login, and so gives only counts and times."""

from http import HTTPStatus
from typing import Any

from django.db import Error as DatabaseError
from django.db.models import Max
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from collection.models import Heartbeat, ScraperSetting


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    report: dict[str, Any]
    try:
        report = {
            "database": True,
            "worker": Heartbeat.objects.recent().exists(),
            "worker_seen_at": Heartbeat.objects.aggregate(last=Max("seen_at"))["last"],
            "overdue_sources": ScraperSetting.objects.overdue().count(),
        }
    except DatabaseError:
        report = {
            "database": False,
            "worker": None,
            "worker_seen_at": None,
            "overdue_sources": None,
        }
    is_ok = bool(report["database"] and report["worker"] and not report["overdue_sources"])
    status = HTTPStatus.OK if is_ok else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse({"ok": is_ok} | report, status=status)
