"""Writes records as RIS, in the way that Zotero reads it."""

from datetime import datetime
from html import escape
from typing import Any

from django.utils import timezone
from rispy import RisWriter

from processing.delivery.records import Record, excerpt, link_of
from processing.models import SourceType, TextSource
from processing.text.cleaning import one_line

CONTENT_TYPE = "application/x-research-info-systems; charset=utf-8"
EXCERPT_LENGTH = 1000  # stands in for the abstract that a post does not have

_SUFFIXES = ("Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV")


class _Writer(RisWriter):  # type: ignore[misc]
    NEWLINE = "\r\n"

    def set_header(self, count: int) -> str:
        return ""  # rispy would number the references, which is no part of RIS


def reference(record: Record) -> str:
    metadata, analysis = record["metadata"], record["analysis"] or {}
    paper = (record["arxiv"] or {}).get("arxiv_id")
    doi = metadata.get("doi") or (paper and f"10.48550/arXiv.{paper}")
    is_abstract = record["source"] == SourceType.ARXIV or (
        metadata.get("text_source") == TextSource.ABSTRACT
    )
    date = record["published_at"] and timezone.localdate(
        datetime.fromisoformat(record["published_at"])
    )
    notes = (analysis.get("summary"), " ".join(f"• {p}" for p in analysis.get("key_points", ())))
    fields = {
        "type_of_reference": "JOUR" if doi or is_abstract else "ELEC",
        "title": record["title"],
        "authors": [_family_name_first(str(name)) for name in record["authors"]],
        "secondary_title": metadata.get("journal") or ("arXiv" if paper else record["source_name"]),
        "year": date and date.year,
        "date": date and f"{date.year:04}/{date:%m/%d}/",
        "abstract": record["content"]
        if is_abstract
        else excerpt(record["content"], EXCERPT_LENGTH),
        "urls": [link_of(record)],
        "doi": doi,
        "accession_number": paper and f"arXiv:{paper}",
        "keywords": analysis.get("tags"),
        "notes": [escape(note, quote=False) for note in notes if note],  # Zotero's are HTML
    }
    lines = {name: _on_one_line(value) for name, value in fields.items() if value}
    return f"{_Writer().formats([lines])}\r\n"


def _on_one_line(value: Any) -> str | list[str]:
    """After a line break, a source's text could pass for a tag."""
    if isinstance(value, list):
        return [one_line(str(item)) for item in value if item]
    return one_line(str(value))


def _family_name_first(name: str) -> str:
    """Without a comma, Zotero takes the name for an institution's."""
    words = name.replace(", Jr", " Jr").split()
    suffix = [words.pop()] if len(words) > 2 and words[-1] in _SUFFIXES else []
    if len(words) < 2 or any("," in word for word in words):
        return name
    # A particle, such as "van" or "de", starts the family name.
    start = next((i for i, word in enumerate(words[:-1]) if i and word.islower()), len(words) - 1)
    return ", ".join([" ".join(words[start:]), " ".join(words[:start]), *suffix])
