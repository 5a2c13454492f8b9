"""One box for any address. What it finds is saved through the ordinary form."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from collection.admin.inputs import AddressInput, without_login
from collection.admin.source_list import TEMPLATES
from collection.models import ScraperSetting
from collection.scrapers.values import Listing
from collection.sources.editing import same_source
from collection.sources.naming import FreeNames
from collection.sources.preview.detection import Detection, detect, draft
from collection.sources.preview.previewer import open_previewer
from collection.web.errors import FetchError
from processing.models import SourceType, Topic

_HELD_LOGIN = "held_login"  # in the session, since the page must not carry it


class AddressForm(forms.Form):
    address = forms.CharField(
        widget=AddressInput({"placeholder": "example.org/blog", "autofocus": True})
    )
    type = forms.ChoiceField(choices=SourceType.choices, required=False)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        draft(address)
        return address


def page(request: HttpRequest, model_admin: Any) -> HttpResponse:
    """Only a POST looks the address up, so a link on another site cannot cause a request."""
    if not model_admin.has_add_permission(request):
        raise PermissionDenied
    form = AddressForm(request.POST or None, initial={"address": request.GET.get("address")})
    typed = form["address"].value() or ""
    context = model_admin.admin_site.each_context(request) | {
        "title": "Add a source",
        "opts": ScraperSetting._meta,
        "form": form,
        "had_login": without_login(typed) != typed,
    }
    if form.is_valid():
        context |= _detect(request, form)
    return TemplateResponse(request, f"{TEMPLATES}/add.html", context)


def give_held_login(request: HttpRequest, source: ScraperSetting) -> None:
    """Completes a new source whose address had a user:password@ in the box."""
    held = request.session.get(_HELD_LOGIN)
    if held and held["url"] == source.url and not source.secret_headers:
        source.secret_headers = held["secret_headers"]


def drop_held_login(request: HttpRequest) -> None:
    request.session.pop(_HELD_LOGIN, None)


def _detect(request: HttpRequest, form: AddressForm) -> dict[str, Any]:
    typed, wanted_type = form.cleaned_data["address"], form.cleaned_data["type"]
    source = draft(typed)
    if existing := same_source(source):
        return {"existing": existing}
    try:
        with open_previewer() as previewer:
            detection = detect(previewer, typed, wanted_type)
    except (FetchError, ValidationError) as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        if source.source_type != SourceType.ARXIV:
            _hold_login(request, source)
            return {"error": cause, "full_form": _full_form_query(source)}
        note = f"arXiv could not be asked just now, but the source can be added. {cause}"
        detection = Detection(source, Listing((), {}), notes=(note,))

    source = detection.source
    if existing := same_source(source):
        return {"existing": existing}
    source.source = FreeNames().take(source.source)
    _hold_login(request, source)
    return {
        "detection": detection,
        "source": source,
        "topics": Topic.objects.only("name"),
        "full_form": _full_form_query(source),
    }


def _hold_login(request: HttpRequest, source: ScraperSetting) -> None:
    drop_held_login(request)
    if source.secret_headers:
        request.session[_HELD_LOGIN] = {"url": source.url, "secret_headers": source.secret_headers}


def _full_form_query(source: ScraperSetting) -> str:
    names = ("source", "source_type", "url", "arxiv_query", "interval_minutes")
    return urlencode({name: getattr(source, name) for name in names} | (source.selectors or {}))
