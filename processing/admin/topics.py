"""The admin of Topic."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminTextareaWidget
from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from processing.admin.fields import KeywordsField
from processing.ingest.topic_removal import remove_topic
from processing.models import Topic
from processing.text.cleaning import one_line


class TopicForm(forms.ModelForm):  # type: ignore[type-arg]
    keywords = KeywordsField()

    class Meta:
        model = Topic
        fields = ["name", "description", "keywords", "prompt"]
        widgets = {
            "description": AdminTextareaWidget({"rows": 3}),
            "prompt": AdminTextareaWidget({"rows": 5}),
        }

    def clean_name(self) -> str:
        """Filters and imports find a topic by its name in any letter case."""
        name = one_line(self.cleaned_data["name"])
        others = Topic.objects.exclude(pk=self.instance.pk).values_list("name", flat=True)
        if name.casefold() in map(str.casefold, others):
            raise ValidationError("Another topic already has this name.")
        return name


@admin.register(Topic)
class TopicAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = TopicForm
    list_display = ["name", "about", "keyword_list", "source_count"]
    ordering = ["name"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Topic]:
        topics: QuerySet[Topic] = super().get_queryset(request)
        return topics.annotate(source_count=Count("sources"))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Topics", **(extra_context or {})})

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would load every article, though they all stay."""
        lines = [f"{topic}. Its articles and sources stay, with no topic." for topic in objs]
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

    @admin.display(description="sources", ordering="source_count")
    def source_count(self, topic: Topic) -> int:
        return int(vars(topic)["source_count"])
