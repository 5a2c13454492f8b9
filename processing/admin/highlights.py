"""Highlights keywords and search terms in strangers' text."""

from collections.abc import Iterable

from django.utils.html import format_html_join
from django.utils.safestring import SafeString


def highlighted(pieces: Iterable[tuple[str, bool]]) -> SafeString:
    """Escaped text, with the pieces that are flagged inside <mark>."""
    start, end = SafeString("<mark>"), SafeString("</mark>")
    return format_html_join(
        "", "{}{}{}", ((start, text, end) if found else ("", text, "") for text, found in pieces)
    )
