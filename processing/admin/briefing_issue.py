"""An issued briefing: its page, its files, and sending it."""

import re
from functools import cached_property
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import EmailValidator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views import View

from processing.delivery.briefings import mailing
from processing.delivery.briefings.document import Document
from processing.delivery.briefings.formats import FORMATS
from processing.models.briefing import Briefing, Recipient
from processing.text.cleaning import one_line

_LONGEST_ADDRESS = 254
_FILES = {"markdown": ("md", "text/markdown"), "html": ("html", "text/html")}


class BriefingView(View):
    model_admin: ModelAdmin[Briefing] = None  # type: ignore[assignment]  # given to as_view()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.may_change = self.model_admin.has_change_permission(request)
        may_view = self.model_admin.has_view_permission(request)
        if not (self.may_change if request.method == "POST" else may_view):
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def page(self, template: str, **context: Any) -> HttpResponse:
        shared = self.model_admin.admin_site.each_context(self.request)
        shared |= {"opts": self.model_admin.opts, "may_change": self.may_change}
        return render(self.request, template, shared | context)

    def publish(self, document: Document, **context: Any) -> HttpResponse:
        """As a page, or as a file if the address names a format."""
        if (format := self.request.GET.get("format", "")) not in FORMATS:
            context |= {"document": document, "may_change": self.may_change}
            return render(self.request, "briefing/page.html", context)
        extension, content_type = _FILES[format]
        name = f"{slugify(document.title, allow_unicode=True)}-{document.date}.{extension}"
        return HttpResponse(
            FORMATS[format](document),
            content_type=f"{content_type}; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name.lstrip("-"))},
        )


class _IssueView(BriefingView):
    @cached_property
    def issue(self) -> Briefing:
        return get_object_or_404(
            Briefing.objects.exclude(issued_at=None), pk=self.kwargs["object_id"]
        )


class IssuePage(_IssueView):
    def get(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return self.publish(Document.from_json(self.issue.document or {}), issue=self.issue)


class AddressesField(forms.CharField):
    """Takes a list as people paste it: from a column, or from a mail program's To line."""

    widget = forms.Textarea(attrs={"rows": 6, "class": "vLargeTextField"})

    def clean(self, value: Any) -> list[str]:
        pieces = map(one_line, re.findall(r'(?:"[^"\n]*"|[^,;\n])+', super().clean(value)))
        addresses = [address for piece in pieces if piece for address in _addresses_in(piece)]
        if not 0 < len(addresses) <= mailing.MOST_ADDRESSES:
            raise ValidationError(f"Give between 1 and {mailing.MOST_ADDRESSES} addresses.")
        return addresses


def _addresses_in(piece: str) -> list[str]:
    addresses = re.findall("<([^<>]*)>", piece) or piece.split()
    for address in addresses:
        EmailValidator(f"“{piece[:100]}” is not an email address.".replace("%", "%%"))(address)
        if len(address) > _LONGEST_ADDRESS:
            raise ValidationError(f"“{address[:100]}…” is too long for an email address.")
    return addresses


class SendForm(forms.Form):
    addresses = AddressesField(
        max_length=100_000,
        help_text="One a line, or separated by commas. Each gets a message of their own, once.",
    )


class Send(_IssueView):
    def get(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return self._page(SendForm(initial={"addresses": "\n".join(self._last_time())}))

    def post(self, request: HttpRequest, object_id: int) -> HttpResponse:
        form = SendForm(request.POST)
        if not settings.GLEANERY_SENDS_EMAIL or not form.is_valid():
            return self._page(form)
        if count := mailing.request_sending(self.issue, form.cleaned_data["addresses"]):
            note = f"A worker will send it to {count:,} address{pluralize(count, 'es')}."
            self.model_admin.log_change(request, self.issue, note)
            messages.success(request, note)
        else:
            messages.info(request, "Each of those addresses has it already, or is about to.")
        return HttpResponseRedirect(request.path)

    def _page(self, form: SendForm) -> HttpResponse:
        return self.page(
            "admin/processing/briefing/send.html",
            title=f"Send “{self.issue}”, no. {self.issue.number}",
            issue=self.issue,
            form=form,
            recipients=self.issue.recipients.all(),
            sends_email=settings.GLEANERY_SENDS_EMAIL,
        )

    def _last_time(self) -> list[str]:
        """Those that the scope's last issue went to, until this one has recipients of its own."""
        of_scope = Recipient.objects.filter(briefing__scope=self.issue.scope)
        if self.issue.recipients.exists() or not (last := of_scope.order_by("briefing").last()):
            return []
        return [each.address for each in of_scope.filter(briefing=last.briefing_id)]
