"""Joins up admin pages that belong to different apps, once all are registered."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from collection.admin import add_article, fetch_again, pdf_button
from processing.admin.articles import ArticleAdmin
from processing.models import Article


class FetchingArticleAdmin(ArticleAdmin):
    """Adds what needs the network, which processing cannot reach."""

    actions = [*ArticleAdmin.actions, "fetch_again"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(pdf_button.press)
        route = path("<uuid:object_id>/fetch-pdf/", view, name="processing_article_fetch_pdf")
        return [route, *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("processing.add_article")

    @method_decorator(sensitive_post_parameters("address"))
    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return add_article.form_page(request, self)

    def paper_tools(self, request: HttpRequest, article: Article) -> str:
        return pdf_button.markup(request, article)

    def has_fetch_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("collection.change_scrapersetting")

    @admin.action(description="Fetch again", permissions=["fetch"])
    def fetch_again(self, request: HttpRequest, articles: QuerySet[Article]) -> None:
        fetch_again.queue(request, articles)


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
