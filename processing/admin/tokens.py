"""API tokens: shown once when made, and revoked by deleting them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse

from processing.admin.base import ListAdmin
from processing.db.locks import take_turn
from processing.models import ApiToken


class CredentialAdmin(ListAdmin):
    """For what acts as a user. People see their own, and a superuser everyone's."""

    ordering = ["-created_at"]

    class Media:
        css = {"all": ["processing/token.css"]}
        js = ["processing/once.js"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request).select_related("user")
        return rows if request.user.is_superuser else rows.filter(user=request.user.pk)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        only_save = {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().add_view(request, form_url, only_save)


@admin.register(ApiToken)
class ApiTokenAdmin(CredentialAdmin):
    when_empty = "A token lets a program read articles and post analyses in your name."
    list_display = ["name", "user", "created_at", "last_used_on"]

    def get_fields(self, request: HttpRequest, obj: ApiToken | None = None) -> Any:
        if obj:
            return self.list_display
        return ["name", "user"] if request.user.is_superuser else ["name"]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
            def clean(self) -> None:
                """Reloading the page that shows a new token sends this form again."""
                take_turn("tokens")
                user, name = (
                    self.cleaned_data.get("user", request.user),
                    self.cleaned_data.get("name"),
                )
                if ApiToken.objects.filter(user=user, name=name).exists():
                    raise ValidationError(
                        f"The token “{name}” has been made already, and is shown only once. "
                        "For a new one, delete it or choose another name."
                    )

        kwargs["form"] = TokenForm
        return super().get_form(request, *args, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"user": request.user.pk}

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        users = db_field.related_model.objects.filter(is_active=True, is_staff=True)
        return super().formfield_for_foreignkey(db_field, request, queryset=users, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.user = form.cleaned_data.get("user", request.user)
        obj.secret = obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: Any = None
    ) -> HttpResponse:
        # No redirect: the secret would have to wait in a cookie or in the session.
        context = self.admin_site.each_context(request) | {
            "title": "Your new API token",
            "opts": self.opts,
            "token": obj,
            "secret": obj.secret,
            "articles_url": request.build_absolute_uri(reverse("api:list_articles")),
        }
        return TemplateResponse(request, "admin/processing/apitoken/issued.html", context)
