"""Accounts. Django lets only staff log in, which is easy to miss when adding a colleague."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest, HttpResponse


class LoginForm(AdminAuthenticationForm):
    def confirm_login_allowed(self, user: Any) -> None:
        if not user.is_staff:  # reached only with the right password
            raise ValidationError(
                "Your password is right, but your account lacks “Staff status”. "
                "Ask an administrator to tick it on your page under Users."
            )
        super().confirm_login_allowed(user)


admin.site.login_form = LoginForm
admin.site.unregister(User)


@admin.register(User)
class ColleagueAdmin(UserAdmin):  # type: ignore[type-arg]
    add_fieldsets = (*UserAdmin.add_fieldsets, ("Access", {"fields": ["is_staff", "groups"]}))
    filter_horizontal = ["user_permissions"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Users", **(extra_context or {})})

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_staff": True} | super().get_changeform_initial_data(request)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs["widget"] = CheckboxSelectMultiple
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        super().save_related(request, form, *args, **kwargs)
        user = form.instance
        if user.is_active and not user.is_staff and (user.is_superuser or user.groups.exists()):
            warning = f"“{user}” cannot log in until “Staff status” is ticked."
            self.message_user(request, warning, messages.WARNING)
