"""One box for any address. What it finds is saved through the ordinary form."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from collection.admin.inputs import AddressInput, without_login
from collection.admin.pages import page
from collection.admin.source_form import SourceForm
from collection.models import ScraperSetting
from collection.scrapers.values import Listing
from collection.sources.editing import same_source
from collection.sources.naming import ONE_PAPER, FreeNames
from collection.sources.preview.detection import detect
from collection.sources.preview.drafts import (
    Detection,
    NeedsBrowserError,
    SingleArticleError,
    draft,
)
from collection.sources.preview.previewer import open_previewer
from collection.web.browser.installation import browser_problem
from collection.web.errors import FetchError
from processing.models import SourceType, Topic

_HELD_LOGIN = "held_login"  # in the session, since the page must not carry it


class AddressForm(forms.Form):
    address = forms.CharField(
        widget=AddressInput({"placeholder": "example.org/blog", "autofocus": True})
    )
    type = forms.ChoiceField(choices=SourceType.choices, required=False)
    use_browser = forms.BooleanField(required=False)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        draft(address)
        return address


def form_page(request: HttpRequest, model_admin: Any) -> HttpResponse:
    """Only a POST looks the address up, so a link on another site cannot cause a request."""
    if not model_admin.has_add_permission(request):
        raise PermissionDenied
    form = AddressForm(request.POST or None, initial={"address": request.GET.get("address")})
    typed = form["address"].value() or ""
    context = {
        "form": form,
        "typed": without_login(typed),
        "had_login": without_login(typed) != typed,
        "is_article": form.has_error("address", ONE_PAPER),
        "browser_problem": browser_problem,
        "full_form": _full_form({"source_type": SourceType.RSS}),
    }
    if form.is_valid():
        context |= _detect(request, **form.cleaned_data)
    return page(request, model_admin, "source/add", "Add a source", **context)


def to_full_form(request: HttpRequest) -> HttpResponse:
    """Carries over what was found, and what the editor has entered beside it."""
    given = request.POST.dict().items()
    return redirect(_full_form({k: v for k, v in given if k in SourceForm.base_fields}))


def give_held_login(request: HttpRequest, source: ScraperSetting) -> None:
    """Completes a new source whose address had a user:password@ in the box."""
    held = request.session.get(_HELD_LOGIN)
    if held and held["url"] == source.url and not source.secret_headers:
        source.secret_headers = held["secret_headers"]


def drop_held_login(request: HttpRequest) -> None:
    request.session.pop(_HELD_LOGIN, None)


def _detect(request: HttpRequest, address: str, type: str, use_browser: bool) -> dict[str, Any]:
    source = draft(address)
    if existing := same_source(source):
        return {"existing": existing}
    try:
        with open_previewer() as previewer:
            detection = detect(previewer, address, type, use_browser=use_browser)
    except ValidationError as error:
        return _refusal(request, source, " ".join(error.messages))
    except SingleArticleError as error:
        return _refusal(request, source, str(error)) | {"is_article": True, "article": error}
    except FetchError as error:
        if error.permanent or not source.arxiv_query:
            needs_browser = isinstance(error, NeedsBrowserError)
            return _refusal(request, source, str(error)) | {"needs_browser": needs_browser}
        note = f"arXiv could not be asked just now, but the source can be added. {error}"
        detection = Detection(source, Listing((), {}), notes=(note,))

    source = detection.source
    context = {"is_article": detection.is_from_article, "needs_browser": detection.needs_browser}
    if existing := same_source(source):
        return {"existing": existing, "is_article": detection.is_from_article}
    source.source = FreeNames().take(source.source)
    _hold_login(request, source)
    return context | {
        "detection": detection,
        "source": source,
        "topics": Topic.objects.only("name"),
    }


def _refusal(request: HttpRequest, source: ScraperSetting, cause: str) -> dict[str, Any]:
    _hold_login(request, source)
    names = ("source", "source_type", "url", "arxiv_query", "interval_minutes")
    return {"error": cause, "full_form": _full_form({n: getattr(source, n) for n in names})}


def _hold_login(request: HttpRequest, source: ScraperSetting) -> None:
    drop_held_login(request)
    if source.secret_headers:
        request.session[_HELD_LOGIN] = {"url": source.url, "secret_headers": source.secret_headers}


def _full_form(values: dict[str, Any]) -> str:
    return reverse("admin:collection_scrapersetting_add", query=values)
