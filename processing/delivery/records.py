"""The article's record: the one form in which every export, feed, webhook and the API see it."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F
from django.db.models.functions import Left
from django.utils.encoding import iri_to_uri

from processing.models import Analysis, Article, ArxivMetadata
from processing.models.ranking import WHOLE_QUEUE
from processing.query.memberships import source_names, topic_names
from processing.ranking.scores import scores_of
from processing.text.cleaning import one_line
from processing.text.links import absolute_url

type Record = dict[str, Any]

# JSON allows these raw, but they end a line for `splitlines`, or steer a terminal.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def records(
    ids: Sequence[UUID], *, scope: UUID = WHOLE_QUEUE, text_limit: int | None = None
) -> Iterator[Record]:
    """The articles that still exist, in the order given, with the scores of `scope`.

    A `text_limit` cuts `content` and leaves out papers' sections. With 0 there is no `content`.
    """
    whole = text_limit is None
    articles = Article.objects.select_related("origin", "topic", "arxiv", "analysis")
    articles = articles.defer("content", *([] if whole else ["arxiv__sections"]))
    if text_limit != 0:
        articles = articles.annotate(
            text=Left("content", text_limit) if text_limit else F("content")
        )
    found = articles.in_bulk(ids)
    topics, sources, scores = topic_names(found), source_names(found), scores_of(found, scope)
    for pk in filter(found.__contains__, ids):
        score = scores[pk].value if pk in scores else None
        beside = {"topics": topics[pk], "sources": sources[pk], "score": score}
        yield _article_record(found[pk], whole) | beside


def excerpt(text: str, length: int) -> str:
    """The opening on one line, cut between words where the script has spaces."""
    line = one_line(text[: 2 * length])
    if len(line) <= length:
        return line
    space = line.rfind(" ", length - 30, length)
    return f"{line[: space if space > 0 else length].rstrip(',;:')}…"


def link_of(record: Record) -> str:
    """The article's address if it may be a link, with nothing that could end one. Else ""."""
    return iri_to_uri(absolute_url(record["url"], ""))


def analysis_record(analysis: Analysis) -> Record:
    return {
        "verdict": analysis.verdict,
        "summary": analysis.summary,
        "key_points": analysis.key_points,
        "tags": analysis.tags,
        "author": analysis.author or None,
        "model": analysis.model_name or None,
        "to_check": analysis.to_check,
        "unread": analysis.unread,
        "decision": str(analysis.decision),
        "saved_at": _iso(analysis.saved_at),
    }


def as_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _article_record(article: Article, with_sections: bool) -> Record:
    return {
        "id": str(article.pk),
        "url": article.url,
        "url_hash": article.url_hash,
        "source": article.source,
        "source_name": article.origin.name,
        "title": article.title,
        **({"content": article.text} if hasattr(article, "text") else {}),
        "published_at": _iso(article.published_at),
        "scraped_at": _iso(article.scraped_at),
        "topic": article.topic.name if article.topic else None,
        "authors": article.authors,
        "metadata": article.metadata,
        "story": str(article.story),
        "arxiv": _paper_record(article.arxiv, with_sections) if hasattr(article, "arxiv") else None,
        "analysis": analysis_record(article.analysis) if hasattr(article, "analysis") else None,
    }


def _paper_record(paper: ArxivMetadata, with_sections: bool) -> Record:
    return {
        "arxiv_id": paper.arxiv_id,
        "authors": paper.authors,
        "pdf_available": paper.pdf_available,
        **({"sections": paper.sections} if with_sections else {}),
    }


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
