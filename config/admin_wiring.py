"""Joins up admin pages that belong to different apps, once all are registered."""

from typing import Any

from django.apps import apps
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from collection.sources import on_demand
from processing.admin.articles import ArticleAdmin
from processing.models import Article


class FetchingArticleAdmin(ArticleAdmin):
    actions = [*ArticleAdmin.actions, "fetch_again"]

    def has_fetch_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("collection.change_scrapersetting")

    @admin.action(description="Fetch again", permissions=["fetch"])
    def fetch_again(self, request: HttpRequest, articles: QuerySet[Article]) -> None:
        queued = on_demand.fetch_again(articles)
        if queued:
            news = f"{queued} article{pluralize(queued)} will be fetched again in the background."
            self.message_user(request, f"{news} Analyses are kept.")
        if left := articles.count() - queued:
            self.message_user(
                request,
                f"{left} cannot be fetched: there is no page of its own, or its source is "
                "deleted, switched off or set not to fetch.",
                messages.WARNING,
            )


class SuperusersOnly:
    """Editing a schedule or a task runs any function, so no permission is enough."""

    def _is_superuser(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_module_permission = has_view_permission = _is_superuser
    has_change_permission = has_delete_permission = _is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self._is_superuser(request) and super().has_add_permission(request)  # type: ignore[misc]


def wire_up(site: admin.AdminSite) -> None:
    site.unregister(Article)
    site.register(Article, FetchingArticleAdmin)
    for model in filter(site.is_registered, apps.get_app_config("django_q").get_models()):
        stock = type(site.get_model_admin(model))
        site.unregister(model)
        site.register(model, type(stock.__name__, (SuperusersOnly, stock), {}))
