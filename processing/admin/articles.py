"""The reviewer's desk: the admin of Article."""

from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path

from processing.admin import deciding, downloads, reading
from processing.admin.changelist import ArticleChangeList
from processing.admin.trail import Trail
from processing.models import Article
from processing.review import decisions


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    actions = ["dismiss"]

    def get_urls(self) -> list[URLPattern]:
        routes: list[tuple[str, str, type[Any], dict[str, Any]]] = [
            ("export.<slug:format>", "export", downloads.Export, {}),
            ("sources/", "sources", downloads.SourceNames, {}),
            ("undo/", "undo", deciding.Undo, {}),
            ("<uuid:object_id>/verdict/", "verdict", deciding.GiveVerdict, {}),
            ("<uuid:object_id>/withdraw/<uuid:seen>/", "withdraw", deciding.Withdraw, {}),
            ("<uuid:object_id>/split/", "split", deciding.Split, {}),
            ("<uuid:object_id>/next/", "next", reading.Neighbour, {}),
            ("<uuid:object_id>/previous/", "previous", reading.Neighbour, {"forwards": False}),
        ]
        ours = [
            path(
                route,
                self.admin_site.admin_view(view.as_view(model_admin=self, **options)),
                name=f"processing_article_{name}",
            )
            for route, name, view, options in routes
        ]
        return ours + super().get_urls()

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ArticleChangeList]:
        return ArticleChangeList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"trail": Trail(request), **(extra_context or {})})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        return reading.ArticlePage.as_view(model_admin=self)(request, object_id=object_id)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # articles come from sources

    def has_dismiss_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("processing.add_analysis")

    @admin.action(description="Dismiss selected articles", permissions=["dismiss"])
    def dismiss(self, request: HttpRequest, articles: QuerySet[Article]) -> None:
        if not request.user.has_perm("processing.change_analysis"):
            articles = articles.filter(awaiting=True)
        decision, count = decisions.dismiss(articles, cast(User, request.user))
        if not count:
            messages.warning(
                request, "Nothing was dismissed: people have already decided on those."
            )
            return
        description = f"Dismissed {count:,} {pluralize(count, 'story,stories')}."
        Trail(request).add(decision, description, request.get_full_path())
        messages.success(request, description)
