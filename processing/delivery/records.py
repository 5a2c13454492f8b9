"""The article's record: the one form in which every export, feed, webhook and the API see it."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from processing.models import Analysis, Article, ArxivMetadata

Record = dict[str, Any]

# JSON allows these raw, but they end a line for `splitlines`, or steer a terminal.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def records(ids: Sequence[UUID], *, with_text: bool = True) -> Iterator[Record]:
    """The articles that still exist, in the order given, with one query."""
    articles = Article.objects.select_related("origin", "topic", "arxiv", "analysis")
    text = () if with_text else ("content", "arxiv__sections")
    found = articles.defer(*text).in_bulk(ids)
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


def as_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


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


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
