"""What every view of the desk starts from."""

from functools import cached_property
from typing import Any, cast

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.views import View

from processing.admin.listing import Listing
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

    def require(self, allowed: bool) -> None:
        if not allowed:
            raise PermissionDenied
