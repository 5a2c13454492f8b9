"""Briefings: the list of issues, and the way to each scope's draft."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path

from processing.admin import briefing_draft, briefing_issue
from processing.admin.base import ListAdmin
from processing.models import Topic
from processing.models.briefing import ALL_TOPICS, Briefing


@admin.register(Briefing)
class BriefingAdmin(ListAdmin):
    list_display = ["title", "topic_name", "number", "item_count", "issued_at", "issued_by"]
    ordering = ["-issued_at"]
    sortable_by = ()
    list_per_page = 50

    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, str, Any]] = [
            ("draft/", "draft", briefing_draft.DraftPage),
            ("draft/preview/", "preview", briefing_draft.Preview),
            ("<int:object_id>/change/", "change", briefing_issue.IssuePage),
            ("<int:object_id>/send/", "send", briefing_issue.Send),
        ]
        ours = [
            path(
                route,
                self.admin_site.admin_view(view.as_view(model_admin=self)),
                name=f"processing_briefing_{name}",
            )
            for route, name, view in routes
        ]
        return ours + super().get_urls()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Briefing]:
        issues = Briefing.objects.exclude(issued_at=None)
        return issues.select_related("topic").defer("document", "introduction")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        topics = Topic.objects.only("name")
        return super().changelist_view(request, {"topics": topics})

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise Http404  # only an id that is no number gets here

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # there is always a draft

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Topic")
    def topic_name(self, briefing: Briefing) -> str:
        if briefing.scope == ALL_TOPICS:
            return "All topics"
        return briefing.topic.name if briefing.topic else "A deleted topic"
