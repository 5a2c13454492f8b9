"""Writes records as an Atom feed, an entry at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from uuid import UUID
from xml.etree.ElementTree import Element, SubElement, tostring

from django.utils.html import format_html_join, linebreaks

from processing.delivery.records import Record, link_of
from processing.models import Verdict
from processing.query.filters import ArticleFilter
from processing.text.cleaning import storable

CONTENT_TYPE = "application/atom+xml; charset=utf-8"

_NOT_XML = re.compile("[\ufffe\uffff]")  # besides what `storable` takes out


@dataclass(frozen=True, slots=True)
class Head:
    id: UUID
    title: str
    updated: str
    links: Mapping[str, str] = field(default_factory=dict)  # by relation


def lists_picks(wanted: ArticleFilter) -> bool:
    """Whether all are relevant. Such a list goes by decision, and its text is the summary."""
    return Verdict.RELEVANT in (
        str(wanted.status).strip().lower(),
        str(wanted.verdict).strip().lower(),
    )


def document(head: Head, rows: Iterable[Record], *, of_picks: bool) -> Iterator[str]:
    feed = Element("feed")
    _add(feed, "id", head.id.urn)
    _add(feed, "title", head.title)
    _add(feed, "updated", head.updated)
    _add(feed, "generator", "Gleanery")
    _add(SubElement(feed, "author"), "name", "Gleanery")
    for relation, address in head.links.items():
        SubElement(feed, "link", rel=relation, href=address)
    yield '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n'
    yield "".join(map(_xml, feed))
    yield from (_xml(_entry(row, of_picks, head.updated)) for row in rows)
    yield "</feed>\n"


def updated(record: Record, *, of_picks: bool) -> str | None:
    decided = of_picks and record["analysis"] and record["analysis"]["saved_at"]
    return decided or record["scraped_at"] or record["published_at"] or None


def _entry(record: Record, of_picks: bool, fallback_date: str) -> Element:
    entry, analysis = Element("entry"), record["analysis"] or {}
    _add(entry, "id", UUID(record["id"]).urn)
    _add(entry, "title", record["title"])
    if link := link_of(record):
        SubElement(entry, "link", rel="alternate", href=link)
    _add(entry, "updated", updated(record, of_picks=of_picks) or fallback_date)
    if record["published_at"]:
        _add(entry, "published", record["published_at"])
    for name in record["authors"] or [record["source_name"]]:
        _add(SubElement(entry, "author"), "name", str(name))
    for term in dict.fromkeys([*record["topics"], *analysis.get("tags", ())]):
        SubElement(entry, "category", term=str(term))
    _add(SubElement(entry, "source"), "title", record["source_name"])
    if summary := analysis.get("summary"):
        _add(entry, "summary", summary)
    html = linebreaks((of_picks and summary) or record["content"], autoescape=True)
    if of_picks and (points := analysis.get("key_points")):
        html += f"<ul>{format_html_join('', '<li>{}</li>', zip(points, strict=True))}</ul>"
    _add(entry, "content", html).set("type", "html")
    return entry


def _add(parent: Element, name: str, text: str) -> Element:
    element = SubElement(parent, name)
    element.text = text
    return element


def _xml(element: Element) -> str:
    return _NOT_XML.sub("", storable(tostring(element, "unicode"))) + "\n"
