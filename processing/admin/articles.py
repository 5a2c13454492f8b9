"""The admin of Article, whose pages are the reviewer's."""

from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path

from processing.admin.downloads import Export
from processing.admin.review import buttons, completions
from processing.admin.review.article_page import ArticlePage, BackToList, Next, Previous
from processing.admin.review.base import ReviewView, local_url
from processing.admin.review.list_page import ListView
from processing.admin.review.rest import DismissRest
from processing.admin.review.selection import dismiss_unread
from processing.models import Article

ROUTES: list[tuple[str, str, type[ReviewView]]] = [
    ("export.<slug:format>", "export", Export),
    ("sources/", "sources", completions.SourceNames),
    ("tags/", "tags", completions.TagNames),
    ("reviewers/", "reviewers", completions.ReviewerNames),
    ("rest/", "rest", DismissRest),
    ("undo/", "undo", buttons.Undo),
    ("<uuid:object_id>/verdict/", "verdict", buttons.GiveVerdict),
    ("<uuid:object_id>/return/", "return", buttons.ReturnToQueue),
    ("<uuid:object_id>/restore/", "restore", buttons.Restore),
    ("<uuid:object_id>/split/", "split", buttons.Split),
    ("<uuid:object_id>/next/", "next", Next),
    ("<uuid:object_id>/previous/", "previous", Previous),
    ("<uuid:object_id>/list/", "list", BackToList),
]


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    actions = ["dismiss"]

    def get_urls(self) -> list[URLPattern]:
        ours = [
            path(
                route,
                self.admin_site.admin_view(view.as_view(model_admin=self)),
                name=f"processing_article_{name}",
            )
            for route, name, view in ROUTES
        ]
        return ours + super().get_urls()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return ListView.as_view(model_admin=self)(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        return ArticlePage.as_view(model_admin=self)(request, object_id=object_id)

    def paper_tools(self, request: HttpRequest, article: Article) -> str:
        """Safe HTML for the article's page. Fetching is another app's, so `config` supplies it."""
        return ""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # as above

    def has_dismiss_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("processing.add_analysis")

    @admin.action(description="Dismiss unread", permissions=["dismiss"])
    def dismiss(self, request: HttpRequest, articles: QuerySet[Article]) -> None:
        page_url = local_url(request.POST.get("page")) or request.get_full_path()
        dismiss_unread(request, cast(User, request.user), articles, page_url)
