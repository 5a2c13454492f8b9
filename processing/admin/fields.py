"""Form fields that several admin pages share."""

from typing import Any

from django import forms

from processing.keywords import parse_keywords, validate_keywords
from processing.text.cleaning import storable


class KeywordsField(forms.Field):
    """A list of keywords, edited as text."""

    widget = forms.Textarea(attrs={"rows": 4, "class": "vLargeTextField"})
    default_validators = [validate_keywords]

    def __init__(self, **options: Any) -> None:
        options.setdefault("required", False)
        options.setdefault(
            "help_text",
            "One a line, or separated by commas. Any one match keeps an article. "
            "“twin*” also matches “twins”, and “-sponsored” drops what has that word.",
        )
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return parse_keywords(storable(value or ""))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != self.to_python(data)
