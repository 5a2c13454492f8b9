"""The receivers that keep the archive."""

from collections.abc import Sequence
from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from processing.events import ArticleOutcome, ArticleScrapedEvent, article_scraped
from processing.ingest import triggers  # noqa: F401  Connects its receivers.
from processing.ingest.announcements import cause_among
from processing.ingest.use_cases import ProcessScrapedArticleUseCase, record_failure
from processing.models import Article, DeletedArticle, Stage


class ArticleScrapedHandler:
    def __call__(
        self, events: Sequence[ArticleScrapedEvent], **kwargs: Any
    ) -> list[ArticleOutcome]:
        return ProcessScrapedArticleUseCase().execute_many(events)


handle_article_scraped = ArticleScrapedHandler()
article_scraped.connect(handle_article_scraped)


def send_scraped(events: Sequence[ArticleScrapedEvent]) -> list[ArticleOutcome]:
    """Sends `article_scraped`, and logs the errors of other receivers as failures."""
    replies = article_scraped.send_robust(ArticleScrapedEvent, events=events)
    outcomes = next(reply for listener, reply in replies if listener is handle_article_scraped)
    if isinstance(outcomes, Exception):  # not even the failure could be recorded
        raise outcomes
    if cause := cause_among(replies):
        for event in events:
            record_failure(Stage.RECEIVER, event, cause, max_attempts=1)
    return list(outcomes)


@receiver(post_delete, sender=Article)
def remember_deletion(instance: Article, **kwargs: Any) -> None:
    DeletedArticle.objects.bulk_create([DeletedArticle(instance.url_hash)], ignore_conflicts=True)
