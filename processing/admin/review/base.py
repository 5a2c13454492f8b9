"""What the reviewer's views share."""

from functools import cached_property
from http import HTTPStatus
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import View

from processing.admin.review.article_list import ArticleList
from processing.admin.review.undo_stack import UndoStack
from processing.models import Article


class ReviewView(View):
    model_admin: Any = None  # the ArticleAdmin, given to as_view()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.require(self.model_admin.has_view_permission(request))
        self.user = cast(User, request.user)
        self.article_list = ArticleList.from_query(request.GET)
        self.undo_stack = UndoStack(self.user, request.POST.get("step"))
        try:
            return super().dispatch(request, *args, **kwargs)
        except Article.DoesNotExist:
            messages.warning(request, "That article does not exist. It may have been deleted.")
        except ValidationError as error:
            return self.refuse(error)
        return self.leave_for(self.article_list.url())

    def refuse(self, error: ValidationError) -> HttpResponse:
        """For a filter or a cursor that means nothing."""
        messages.warning(self.request, error.messages[0])
        return self.leave_for(self.article_list.url())

    @cached_property
    def article(self) -> Article:
        try:
            return Article.objects.select_related("analysis").get(pk=self.kwargs["object_id"])
        except ValidationError:
            raise Article.DoesNotExist from None

    @property
    def scripted(self) -> bool:
        """Whether the page's script asks, which puts the answer in place by itself."""
        return self.request.headers.get("X-Requested-With") == "review"

    @property
    def actions(self) -> dict[str, str]:
        """The labels of the admin actions that this user may run."""
        names = {"verbose_name": "article", "verbose_name_plural": "articles"}
        actions = self.model_admin.get_actions(self.request)
        return {name: action.plural_description % names for name, action in actions.items()}

    def run_action(self, articles: QuerySet[Article], back: str) -> HttpResponseBase:
        action = self.model_admin.get_actions(self.request).get(self.request.POST.get("action"))
        self.require(action is not None)
        return action.func(self.model_admin, self.request, articles) or HttpResponseRedirect(back)

    def render(self, template: str, status: int = HTTPStatus.OK, **values: Any) -> HttpResponse:
        context = self.model_admin.admin_site.each_context(self.request) | {
            "article_list": self.article_list,
            "undo_entry": self.undo_stack.top,
            "csrf_cookie": settings.CSRF_COOKIE_NAME,
            **values,
        }
        path = f"admin/processing/article/{template}.html"
        return TemplateResponse(self.request, path, context, status=status)

    def leave_for(self, url: str, **values: Any) -> HttpResponse:
        if not self.scripted or self.request.method == "GET":
            return HttpResponseRedirect(url)
        response = self.changes(**values)  # the script takes a redirect for an expired login
        response["Location"] = url
        return response

    def changes(self, status: int = HTTPStatus.OK, **values: Any) -> HttpResponse:
        """The parts of the page that a button has changed."""
        context = {"article_list": self.article_list, "undo_entry": self.undo_stack.top, **values}
        template = "admin/processing/article/changes.html"
        return TemplateResponse(self.request, template, context, status=status)

    def require(self, allowed: bool) -> None:
        if not allowed:
            raise PermissionDenied


def local_url(typed: str | None) -> str:
    """The address, if it is one of this site's."""
    url = typed or ""
    is_local = url.startswith("/") and url.isprintable()
    return url if is_local and url_has_allowed_host_and_scheme(url, None) else ""
