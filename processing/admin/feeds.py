"""Feeds: made from an article list, and revoked by deleting them."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse

from processing.admin.review.article_list import ArticleList
from processing.admin.tokens import CredentialAdmin
from processing.db.locks import take_turn
from processing.delivery import feeds
from processing.models.feed import Feed


@admin.register(Feed)
class FeedAdmin(CredentialAdmin):
    when_empty = "To follow a list of articles in a feed reader, open it and choose “More”."
    list_display = ["name", "follows", "user", "created_at", "last_used_on"]

    def get_fields(self, request: HttpRequest, obj: Feed | None = None) -> Any:
        return self.list_display if obj else ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Feed | None = None) -> Any:
        return self.list_display if obj else []

    @admin.display
    def follows(self, feed: Feed) -> str:
        return feeds.describe(feed.filters)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_add_permission(request):
            raise PermissionDenied
        try:
            _filters(request)
        except ValidationError as error:
            messages.error(request, f"That list cannot be followed. {' '.join(error.messages)}")
            return HttpResponseRedirect(reverse("admin:processing_article_changelist"))
        return super().add_view(request, form_url)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"name": f"Gleanery ({feeds.describe(_filters(request))})"[:200]}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if feed := context["original"]:
            context["address"] = request.build_absolute_uri(reverse("feed", args=[feed.secret]))
        else:
            context["follows"] = feeds.describe(_filters(request))
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        take_turn("feeds")
        obj.user, obj.filters = request.user, _filters(request)
        namesakes = Feed.objects.filter(user=obj.user, name=obj.name)
        if same := next((feed for feed in namesakes if feed.filters == obj.filters), None):
            obj.pk = same.pk  # the form was sent twice
        else:
            obj.save()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: Any = None
    ) -> HttpResponse:
        return HttpResponseRedirect(reverse("admin:processing_feed_change", args=[obj.pk]))


def _filters(request: HttpRequest) -> dict[str, str]:
    return feeds.stored_filters(ArticleList.from_query(QueryDict(request.GET.get("list"))).filter)
