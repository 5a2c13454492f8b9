"""The deduplication state machine."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from django.db import IntegrityError, transaction

from processing.events import ArticleOutcome, ArticleProcessedEvent, ArticleScrapedEvent
from processing.ingest import duplicates, storage
from processing.ingest.announcements import announce_articles
from processing.ingest.dedup import DedupService
from processing.models import Article, FailedTask, Failure, SourceType, Stage

_Result = tuple[list[ArticleOutcome], list[ArticleProcessedEvent]]


class ProcessScrapedArticleUseCase:
    def __init__(self) -> None:
        self.dedup = DedupService()

    def execute(self, event: ArticleScrapedEvent) -> ArticleOutcome:
        return self.execute_many([event])[0]

    def execute_many(self, events: Sequence[ArticleScrapedEvent]) -> list[ArticleOutcome]:
        try:
            outcomes, forwarded = self._store_despite_races(events)
        except Exception as error:
            if len(events) > 1:  # one bad article must not take the others with it
                return [self.execute(event) for event in events]
            record_failure(Stage.STORE, events[0], f"The article could not be saved: {error}")
            return [ArticleOutcome.FAILED]
        transaction.on_commit(partial(announce_articles, forwarded))
        return outcomes

    def _store_despite_races(self, events: Sequence[ArticleScrapedEvent]) -> _Result:
        # The unique constraint decides a race. Looking again, the loser finds a duplicate.
        with suppress(IntegrityError):
            return self._store(events)
        return self._store(events)

    @transaction.atomic
    def _store(self, events: Sequence[ArticleScrapedEvent]) -> _Result:
        hashes = [event.url_hash for event in events]
        articles = self.dedup.find_all(hashes)
        known = articles.keys() | self.dedup.deleted(hashes)
        new: dict[str, ArticleScrapedEvent] = {}
        for event in events:
            if event.url_hash not in known:
                new.setdefault(event.url_hash, event)
        articles |= zip(new, storage.create_articles(list(new.values())), strict=True)

        outcomes, forwarded, met_again = [], [], []
        for event in events:
            if not (article := articles.get(event.url_hash)):  # it was deleted, and stays so
                outcomes.append(ArticleOutcome.DUPLICATE)
                continue
            if new.pop(event.url_hash, None):
                outcome = ArticleOutcome.NEW
            else:
                met_again.append((article, event))
                outcome = self._outcome_of_known(article)
            outcomes.append(outcome)
            if outcome != ArticleOutcome.DUPLICATE:
                forwarded.append(ArticleProcessedEvent(article, outcome))
        duplicates.meet_again(met_again)
        for each in forwarded:
            if each.outcome != ArticleOutcome.NEW or each.article.source == SourceType.ARXIV:
                each.article.attach_sections()  # for other new ones, asking would cost a query
        return outcomes, forwarded

    def _outcome_of_known(self, article: Article) -> ArticleOutcome:
        if self.dedup.needs_analysis(article):
            return ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS
        return ArticleOutcome.DUPLICATE


def record_failure(
    stage: Stage, event: ArticleScrapedEvent, cause: str, max_attempts: int | None = None
) -> None:
    url_hash = ""
    with suppress(ValueError):  # an empty URL may be the very cause
        url_hash = event.url_hash
    failure = Failure(stage, storage.origin_id(event), event.url, cause, url_hash)
    FailedTask.objects.record(failure, max_attempts=max_attempts)
