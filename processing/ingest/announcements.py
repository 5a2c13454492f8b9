"""Sends the public signals. A receiver that raises is logged as a failure, and the others hear."""

import traceback
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from django.db import transaction

from processing.events import (
    AnalysisSavedEvent,
    ArticleOutcome,
    ArticleProcessedEvent,
    analysis_saved,
    article_processed,
)
from processing.models import Analysis, Article, FailedTask, Failure, Stage

type Replies = Iterable[tuple[Any, Any]]


def announce_articles(events: Sequence[ArticleProcessedEvent]) -> None:
    """Call it once the articles are committed."""
    heard = [
        event.article.url_hash
        for event in events
        if _was_heard(event.article, article_processed.send_robust(Article, event=event))
    ]
    FailedTask.objects.filter(stage=Stage.RECEIVER, url_hash__among=heard).resolve()


def announce_analyses(analyses: Iterable[Analysis]) -> None:
    """Sends `analysis_saved` for each, when the transaction has committed."""
    if analysis_saved.has_listeners(Analysis):
        transaction.on_commit(partial(_send_analyses, list(analyses)), robust=True)


def announce(articles: Sequence[Article]) -> None:
    """Gives receivers that failed another try at stored articles, and at their analyses."""
    for article in articles:
        article.attach_sections()
    outcome = ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS
    announce_articles([ArticleProcessedEvent(article, outcome) for article in articles])
    announce_analyses(article.analysis for article in articles if hasattr(article, "analysis"))


def cause_among(replies: Replies) -> str:
    """What the receivers that raised have to say, or nothing if none did."""
    return " ".join(_cause(reply) for _, reply in replies if isinstance(reply, Exception))


def _send_analyses(analyses: Sequence[Analysis]) -> None:
    for analysis in analyses:
        event = AnalysisSavedEvent(analysis.article, analysis)
        _was_heard(event.article, analysis_saved.send_robust(Analysis, event=event))


def _was_heard(article: Article, replies: Replies) -> bool:
    if cause := cause_among(replies):
        failure = Failure(Stage.RECEIVER, article.origin_id, article.url, cause, article.url_hash)
        FailedTask.objects.record(failure, max_attempts=1)
    return not cause


def _cause(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[:2][-1]  # the first is the signal's own
    return f"The receiver {frame.name} ({frame.filename}, line {frame.lineno}) raised {error!r}."
