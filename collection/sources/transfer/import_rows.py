"""A row with its values parsed, before any stored source is looked at."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import ValidationError

from collection.models import ARXIV_API
from collection.sources import naming
from collection.sources.transfer.fields import TOPIC_FIELDS, plain_name, read_value
from collection.sources.transfer.rows import RawRow
from processing.models import SourceType

_NOT_GIVEN_WHEN_BLANK = {
    *("source", "source_type", "url"),
    *("enabled", "fetch_full_text", "fetch_pdf", "pdf_if_relevant", "use_browser"),
}


@dataclass(frozen=True, slots=True)
class ImportRow:
    name: str  # the row's `source`, or ""
    given: dict[str, Any] = field(repr=False)  # for a new source and a stored one alike
    defaults: dict[str, Any]  # for a new source only
    of_topic: dict[str, Any]  # the settings of the topic that it names

    @property
    def for_new_source(self) -> dict[str, Any]:
        return self.defaults | self.given


def parse_row(row: RawRow) -> ImportRow:
    """Raises ValidationError."""
    if row.problem:
        raise ValidationError(row.problem)
    given = {
        name: read_value(name, value)
        for name, value in row.fields.items()
        if name not in _NOT_GIVEN_WHEN_BLANK or value not in (None, "")
    }
    defaults: dict[str, Any] = {"topic": plain_name(row.folder)[: naming.LONGEST_NAME] or None}
    if given.get("url"):
        found = naming.source_fields(given["url"])
        defaults["source"] = found["source"]
        given = _with_address(given, found)
    selectors = given.get("selectors")
    if query := given.get("arxiv_query"):
        defaults |= _arxiv_defaults(query)
    elif given.get("source_type") == SourceType.ARXIV:
        defaults["url"] = ARXIV_API
    elif given.get("path_prefix") or (isinstance(selectors, dict) and selectors.get("links")):
        defaults["source_type"] = SourceType.BLOG
    name = given.pop("source", "")
    defaults["source"] = name or plain_name(row.title) or defaults.get("source", "")
    of_topic = {key: given.pop(f"topic_{key}") for key in TOPIC_FIELDS if f"topic_{key}" in given}
    if any(of_topic.values()) and "topic" not in given:
        raise ValidationError("It gives the settings of a topic, but names none.")
    return ImportRow(name, given, defaults, of_topic)


def _with_address(given: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    """A category or a listing stands for arXiv's API and a query, unless the row says otherwise."""
    source_type = given.get("source_type")
    is_as_exported = source_type and "search_query=" in given["url"]
    means_arxiv = found["source_type"] == SourceType.ARXIV == (source_type or SourceType.ARXIV)
    if is_as_exported or not means_arxiv:
        return given | {"url": naming.web_address(given["url"])}
    query = given.get("arxiv_query") or found["arxiv_query"]
    return given | {"source_type": SourceType.ARXIV, "url": found["url"], "arxiv_query": query}


def _arxiv_defaults(query: str) -> dict[str, Any]:
    return naming.arxiv_api_fields(f"{ARXIV_API}?{urlencode({'search_query': query})}")
