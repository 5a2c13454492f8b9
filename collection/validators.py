"""Checks on what editors enter, shared by the admin and by imports."""

from typing import Any

from django.core.exceptions import ValidationError

from collection.extraction.arxiv_query import quote_query
from collection.extraction.selectors import SELECTOR_KEYS, selector_error
from processing.text.links import absolute_url


def validate_web_address(url: str) -> None:
    if not absolute_url(url, ""):
        raise ValidationError("Enter an address that starts with http:// or https://.")


def validate_arxiv_query(query: str) -> None:
    try:
        quote_query(query)
    except ValueError as error:
        raise ValidationError(str(error)) from None


def validate_selector(selector: str) -> None:
    if reason := selector_error(selector):
        raise ValidationError(reason)


def validate_selectors(selectors: Any) -> None:
    if not isinstance(selectors, dict):
        raise ValidationError('Give selectors by name, such as {"links": "h2 a"}.')
    for key, selector in selectors.items():
        if key not in SELECTOR_KEYS:
            raise ValidationError(f"“{key}” is not one of {', '.join(SELECTOR_KEYS)}.")
        if not isinstance(selector, str):
            raise ValidationError(f"The {key} selector must be text.")
        try:
            if selector:
                validate_selector(selector)
        except ValidationError as error:
            raise ValidationError(f"The {key} selector: {error.message}") from None
