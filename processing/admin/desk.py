"""What every view of the desk starts from."""

from functools import cached_property
from http import HTTPStatus
from typing import Any, cast

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.views import View

from processing.admin.listing import Listing, rank_in
from processing.admin.trail import Trail
from processing.models import Article


class DeskView(View):
    model_admin: "ModelAdmin[Article]" = None  # type: ignore[assignment]  # given to as_view()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not self.model_admin.has_view_permission(request):
            raise PermissionDenied
        self.user = cast(User, request.user)
        self.listing = Listing.from_query(request.GET)
        self.trail = Trail(request)
        try:
            return super().dispatch(request, *args, **kwargs)
        except Article.DoesNotExist:
            messages.warning(request, "That article does not exist. It may have been deleted.")
        except ValidationError:
            pass  # the list says what is wrong with its filters
        return HttpResponseRedirect(self.listing.url())

    @cached_property
    def article(self) -> Article:
        try:
            return Article.objects.select_related("analysis").get(pk=self.kwargs["object_id"])
        except ValidationError:
            raise Article.DoesNotExist from None

    @property
    def scripted(self) -> bool:
        return self.request.headers.get("X-Requested-With") == "desk"

    @cached_property
    def rank(self) -> int | None:
        """Where a search showed the article."""
        return rank_in(self.request.GET) if self.listing.filter.search else None

    def leave_for(self, url: str) -> HttpResponse:
        if self.scripted:  # a redirect would be followed out of sight, and use up the messages
            return HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"Location": url})
        return HttpResponseRedirect(url)

    def require(self, allowed: bool) -> None:
        if not allowed:
            raise PermissionDenied
