"""Webhooks. An address is a secret: it is typed once, and never shown."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html

from processing.admin.base import ListAdmin
from processing.delivery.webhooks import sending
from processing.models import Topic
from processing.models.webhook import Webhook


class _AddressValidator(URLValidator):
    """Also takes a host without a dot, as machines on a team's own network have."""

    schemes = ["http", "https"]
    regex = r"^https?://[^\s/?#]+(?:[/?#]\S*)?\Z"
    message = "Give an address that starts with https:// or http://."


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    url = forms.CharField(
        label="Address",
        max_length=2000,
        validators=[_AddressValidator()],
        widget=forms.PasswordInput({"type": "text", "class": "vURLField", "autocomplete": "off"}),
        help_text="Such as an incoming webhook of Slack or Mattermost. It is not shown again.",
    )
    topic = forms.ModelChoiceField(
        Topic.objects.only("name"),
        required=False,
        empty_label="Any topic",
        help_text="Only this topic's stories and briefings.",
    )

    class Meta:
        labels = {"on_relevant": "Relevant stories", "on_briefing": "Issued briefings"}
        help_texts = {"on_relevant": "A minute after a person marks one, unless they undo it."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and (address := self.fields.get("url")):
            address.required = False
            address.help_text = format_html(
                "Leave it empty to keep the one at {}.", self.instance.host
            )

    def clean_url(self) -> str:
        return str(self.cleaned_data["url"] or self.instance.url)

    def clean(self) -> None:
        super().clean()
        if not (self.cleaned_data.get("on_relevant") or self.cleaned_data.get("on_briefing")):
            raise forms.ValidationError("Choose relevant stories, issued briefings or both.")


@admin.register(Webhook)
class WebhookAdmin(ListAdmin):
    when_empty = "A webhook posts picks and briefings to a channel or to a program."
    form = WebhookForm
    list_display = ["name", "host", "occasions", "enabled", "waiting", "last_call"]
    readonly_fields = ["secret"]
    ordering = ["name"]

    class Media:
        js = ["processing/once.js"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return Webhook.objects.select_related("topic").annotate(
            waiting=Count("calls", filter=Q(calls__due_at__isnull=False)),
            last_call=Max("calls__sent_at"),
        )

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> Any:
        settings = ["on_relevant", "on_briefing", "topic", "enabled"]
        if obj and not self.has_change_permission(request, obj):
            return ["name", *settings]
        return ["name", "url", *settings, *(["secret"] if obj else [])]

    def response_add(self, request: HttpRequest, obj: Webhook, *args: Any, **kwargs: Any) -> Any:
        return _test_if_asked(request, obj) or super().response_add(request, obj, *args, **kwargs)

    def response_change(self, request: HttpRequest, obj: Webhook) -> HttpResponse:
        return _test_if_asked(request, obj) or super().response_change(request, obj)

    @admin.display(description="Called for")
    def occasions(self, webhook: Webhook) -> str:
        chosen = {"Relevant stories": webhook.on_relevant, "briefings": webhook.on_briefing}
        what = " and ".join(name for name, is_on in chosen.items() if is_on).capitalize()
        return f"{what} in {webhook.topic or 'any topic'}"

    @admin.display(description="Calls waiting")
    def waiting(self, webhook: Any) -> int:
        return int(webhook.waiting)

    @admin.display(description="Last delivered")
    def last_call(self, webhook: Any) -> Any:
        return webhook.last_call


def _test_if_asked(request: HttpRequest, webhook: Webhook) -> HttpResponse | None:
    def send() -> None:
        if problem := sending.send_test(webhook):
            messages.error(request, f"Saved, but the test failed. {problem.cause}")
        else:
            messages.success(request, f"Saved, and {webhook.host} accepted the test.")

    if "_test" not in request.POST:
        return None
    transaction.on_commit(send)  # a slow receiver must not hold up other writers
    return HttpResponseRedirect(reverse("admin:processing_webhook_change", args=[webhook.pk]))
