"""Hands committed articles on to the receivers of `article_processed`."""

import traceback
from collections.abc import Sequence

from processing.events import ArticleProcessedEvent, article_processed
from processing.models import Article, FailedTask, Failure, Stage


def announce(articles: Sequence[Article]) -> None:
    """A receiver that raises is logged as a failure, and the others still hear."""
    heard = []
    for article in articles:
        replies = article_processed.send_robust(Article, event=ArticleProcessedEvent(article))
        causes = [_cause(reply) for _, reply in replies if isinstance(reply, Exception)]
        if causes:
            failure = Failure(
                Stage.RECEIVER, article.origin_id, article.url, " ".join(causes), article.url_hash
            )
            FailedTask.objects.record(failure, max_attempts=1)
        else:
            heard.append(article.url_hash)
    FailedTask.objects.filter(stage=Stage.RECEIVER, url_hash__in=heard).resolve()


def _cause(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[:2][-1]  # the first is the signal's own
    return f"The receiver {frame.name} ({frame.filename}, line {frame.lineno}) raised {error!r}."
