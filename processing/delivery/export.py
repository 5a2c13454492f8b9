"""Articles as records: what the export streams and the API serves."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from processing.db.batches import batches
from processing.models import Analysis, Article, ArxivMetadata
from processing.text.cleaning import storable
from processing.text.spreadsheets import csv_line

Record = dict[str, Any]

CONTENT_TYPES = {"jsonl": "application/jsonl; charset=utf-8", "csv": "text/csv; charset=utf-8"}

# Few enough to hold in memory when each has a million characters.
ARTICLES_AT_ONCE = 20

_CSV_COLUMNS = (
    *("id", "url", "url_hash", "source", "source_name", "title", "content", "published_at"),
    *("scraped_at", "topic", "authors", "metadata", "story", "arxiv", "analysis"),
    *("verdict", "summary"),  # again, out of `analysis`, for a spreadsheet to sort and filter by
)

# JSON allows these raw, but they end a line for `splitlines`, or steer a terminal.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def export_lines(articles: QuerySet[Article], format: str) -> Iterator[str]:
    """The articles in their order, a row at a time, each with its line ending."""
    write = {"jsonl": _json_lines, "csv": _csv_lines}[format]
    return write(_stream(articles))


def records(ids: Sequence[UUID], *, with_text: bool = True) -> Iterator[Record]:
    """The articles that still exist, in the order given, with one query."""
    articles = Article.objects.select_related("origin", "topic", "arxiv", "analysis")
    text = () if with_text else ("content", "arxiv__sections")
    found = articles.defer("analysis__history", *text).in_bulk(ids)
    return (_article_record(found[pk], with_text) for pk in ids if pk in found)


def analysis_record(analysis: Analysis) -> Record:
    return {
        "verdict": analysis.verdict,
        "summary": analysis.summary,
        "key_points": analysis.key_points,
        "tags": analysis.tags,
        "author": analysis.author or None,
        "model": analysis.model_name or None,
        "to_check": analysis.to_check,
        "decision": str(analysis.decision),
        "saved_at": _iso(analysis.saved_at),
    }


def _article_record(article: Article, with_text: bool) -> Record:
    return {
        "id": str(article.pk),
        "url": article.url,
        "url_hash": article.url_hash,
        "source": article.source,
        "source_name": article.origin.name,
        "title": article.title,
        **({"content": article.content} if with_text else {}),
        "published_at": _iso(article.published_at),
        "scraped_at": _iso(article.scraped_at),
        "topic": article.topic.name if article.topic else None,
        "authors": article.authors,
        "metadata": article.metadata,
        "story": str(article.story),
        "arxiv": _paper_record(article.arxiv, with_text) if hasattr(article, "arxiv") else None,
        "analysis": analysis_record(article.analysis) if hasattr(article, "analysis") else None,
    }


def _paper_record(paper: ArxivMetadata, with_text: bool) -> Record:
    return {
        "arxiv_id": paper.arxiv_id,
        "authors": paper.authors,
        "pdf_available": paper.pdf_available,
        **({"sections": paper.sections} if with_text else {}),
    }


def _stream(articles: QuerySet[Article]) -> Iterator[Record]:
    # Only ids go through the cursor, as PostgreSQL first makes a copy of its whole result.
    ids = articles.values_list("pk", flat=True).iterator()
    for batch in batches(ids, ARTICLES_AT_ONCE):
        yield from records(batch)


def _json_lines(rows: Iterable[Record]) -> Iterator[str]:
    return (f"{_json(row)}\n" for row in rows)


def _csv_lines(rows: Iterable[Record]) -> Iterator[str]:
    yield csv_line(_CSV_COLUMNS)
    for row in rows:
        values = (row["analysis"] or {}) | row
        yield csv_line(_cell(values.get(column)) for column in _CSV_COLUMNS)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return storable(value) if isinstance(value, str) else _json(value)


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
