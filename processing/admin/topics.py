"""The admin of Topic."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from processing.admin.base import ListAdmin
from processing.admin.topic_form import TopicForm
from processing.ingest.topic_removal import remove_topic
from processing.models import Article, Topic
from processing.query.filters import ArticleFilter, Status
from processing.query.memberships import MOST_COUNTED, waiting_by_topic
from processing.query.paging import Order, Walk
from processing.ranking.gains import FEWEST_DECISIONS, gain_of
from processing.ranking.scores import is_ranked
from processing.ranking.tasks import wake
from processing.search.query import validate_search

MATCHES_SHOWN = 5


@admin.register(Topic)
class TopicAdmin(ListAdmin):
    when_empty = "A topic says what you are looking for, and gets its own queue and briefings."
    form = TopicForm
    list_display = ["name", "about", "keyword_list", "search"]
    ordering = ["name"]
    search_fields = ["name"]

    def get_urls(self) -> list[URLPattern]:
        matches = self.admin_site.admin_view(self.matches_view)
        return [path("matches/", matches, name="processing_topic_matches"), *super().get_urls()]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        counts = cache(waiting_by_topic)  # Django asks for the columns several times

        def waiting(topic: Topic) -> str:
            count = _bounded(counts().get(topic.pk, 0))
            return format_html('<a href="{}">{}</a>', _queue_url(topic), count)

        return [*self.list_display, waiting]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if topic := context["original"]:
            context |= {
                "gain": gain_of(topic.pk),
                "is_ranked": is_ranked(topic.pk),
                "fewest_decisions": FEWEST_DECISIONS,
                "queue_url": _queue_url(topic),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def matches_view(self, request: HttpRequest) -> HttpResponse:
        """What a search would gather, for the form."""
        if not request.user.has_perm("processing.view_article"):
            raise PermissionDenied
        search = request.GET.get("search", "")
        try:
            validate_search(search)
            found = Walk(ArticleFilter(search=search), Order.NEWEST).places(None, MOST_COUNTED + 1)
        except ValidationError as error:
            context: dict[str, Any] = {"error": error.messages[0]}
        else:
            newest = Article.objects.filter(pk__in=[place.pk for place in found[:MATCHES_SHOWN]])
            context = {
                "count": _bounded(len(found)),
                "newest": newest.order_by("-scraped_at").values("title", "origin__name"),
                "list_url": _articles_url(q=search),
            }
        return render(request, "admin/processing/topic/matches.html", context)

    def save_model(self, request: HttpRequest, obj: Topic, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)
        obj.refresh_from_db()
        transaction.on_commit(wake, robust=True)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would load every article, though they all stay."""
        lines = [
            f"{topic}. Its articles and sources stay, without this topic."
            + " Sources that filter by its keywords keep them as their own." * bool(topic.keywords)
            for topic in objs
        ]
        return lines, {"topics": len(lines)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Topic) -> None:
        if not remove_topic(obj.pk):
            news = f"“{obj}” has many articles, so it stays listed until a worker has let them go."
            messages.warning(request, news)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Topic]) -> None:
        for topic in queryset:
            self.delete_model(request, topic)

    @admin.display(description="description")
    def about(self, topic: Topic) -> str:
        return Truncator(topic.description).chars(120)

    @admin.display(description="keywords")
    def keyword_list(self, topic: Topic) -> str:
        return Truncator(", ".join(topic.keywords)).chars(120)


def _bounded(count: int) -> str:
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)


def _queue_url(topic: Topic) -> str:
    return _articles_url(status=Status.AWAITING, topic=topic.name)


def _articles_url(**parameters: str) -> str:
    return f"{reverse('admin:processing_article_changelist')}?{urlencode(parameters)}"
