"""Puts the API together: who may call it, how it refuses, and the page that describes it."""

from typing import Any

from django.core.exceptions import RequestDataTooBig, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger, errors

from processing.api.articles import router
from processing.api.auth import Token


class BundledSwagger(Swagger):
    """django-ninja turns to a CDN unless it is an installed app, which would slow every command."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        options = self.settings | {"url": self.get_openapi_url(api, kwargs)}
        return render(request, "api/docs.html", {"title": api.title, "options": options})


api = NinjaAPI(
    title="Gleanery API",
    version="1",
    description="Make a token in the admin, under API tokens, and enter it under Authorize.",
    urls_namespace="api",
    auth=Token(),
    docs=BundledSwagger(),
)
api.add_router("", router)


@api.exception_handler(errors.AuthenticationError)
def ask_for_token(request: HttpRequest, error: Any) -> HttpResponse:
    detail = "Send the token of an active staff user, as “Authorization: Bearer TOKEN”."
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(RequestDataTooBig)
def refuse_too_large(request: HttpRequest, error: Any) -> HttpResponse:
    return api.create_response(request, {"detail": "The body is too large."}, status=413)


@api.exception_handler(errors.ValidationError)
def refuse_malformed(request: HttpRequest, error: Any) -> HttpResponse:
    return _refuse(request, [f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors])


@api.exception_handler(ValidationError)
def refuse_meaningless(request: HttpRequest, error: Any) -> HttpResponse:
    if not hasattr(error, "error_dict"):
        return _refuse(request, error.messages)
    return _refuse(request, [f"{field}: {' '.join(faults)}" for field, faults in error])


def _field(location: tuple[str | int, ...]) -> str:
    return [part for part in location if isinstance(part, str)][-1]


def _refuse(request: HttpRequest, faults: list[str]) -> HttpResponse:
    return api.create_response(request, {"detail": "; ".join(dict.fromkeys(faults))}, status=422)


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("", api.urls),
]
