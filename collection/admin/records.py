"""What the lists of runs and of failures share."""

from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.html import format_html

from processing.admin.base import ListAdmin


class RecordAdmin(ListAdmin):
    """A long list that only Gleanery itself writes."""

    list_display_links = None
    show_full_result_count = False

    class Media:
        css = {"all": ["collection/records.css"]}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # deleting a run that is under way would free its claims


class ConditionFilter(admin.SimpleListFilter):
    LABELS: dict[str, str]

    def conditions(self) -> dict[str, Q]:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(self.LABELS.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value() or ""
        return queryset.filter(self.conditions()[value]) if value in self.LABELS else queryset


def badge(label: str, tone: str) -> str:
    return format_html('<span class="badge {}">{}</span>', tone, label)


def day_and_time(moment: datetime) -> str:
    return date(timezone.localtime(moment), "j M H:i")
