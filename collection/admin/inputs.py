"""Inputs that never show a secret again, even in a form that comes back with errors."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from collection.models.secret_headers import parse_headers, split_credentials
from collection.sources.naming import web_address

_NO_ASSISTANCE = {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}


class CodeInput(forms.TextInput):
    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(_NO_ASSISTANCE | {"class": "vTextField code"} | (attrs or {}))


class AddressInput(CodeInput):
    def format_value(self, value: Any) -> Any:
        return super().format_value(without_login(value or ""))


class _WriteOnlyTextarea(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


class HeadersField(forms.Field):
    widget = _WriteOnlyTextarea(_NO_ASSISTANCE | {"rows": 2, "class": "vLargeTextField code"})

    def to_python(self, value: Any) -> dict[str, str]:
        return parse_headers(value or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data and data.strip())


def without_login(typed: str) -> str:
    if "@" not in typed:
        return typed
    try:
        bare, login = split_credentials(web_address(typed))
    except ValidationError:  # perhaps because of a / or # in the password
        return typed.rpartition("@")[2]
    return bare if login else typed
