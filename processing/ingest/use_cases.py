"""The deduplication state machine."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from django.db import IntegrityError, transaction

from processing.events import ArticleOutcome, ArticleScrapedEvent
from processing.ingest import storage
from processing.ingest.announcements import announce
from processing.ingest.dedup import DedupService
from processing.models import Article, FailedTask, Failure, Stage

_Result = tuple[list[ArticleOutcome], list[Article]]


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
            self._record_failure(events[0], error)
            return [ArticleOutcome.FAILED]
        transaction.on_commit(partial(announce, forwarded))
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

        outcomes, forwarded = [], []
        for event in events:
            article = articles.get(event.url_hash)
            outcome = ArticleOutcome.NEW if new.pop(event.url_hash, None) else None
            outcome = outcome or self._meet_again(article, event)
            outcomes.append(outcome)
            if article and outcome != ArticleOutcome.DUPLICATE:
                forwarded.append(self._with_sections(article))
        return outcomes, forwarded

    def _meet_again(self, article: Article | None, event: ArticleScrapedEvent) -> ArticleOutcome:
        if article is None:  # it was deleted, and stays so
            return ArticleOutcome.DUPLICATE
        storage.add_paper_metadata(article, event)
        if self.dedup.needs_analysis(article):
            return ArticleOutcome.DUPLICATE_NEEDS_ANALYSIS
        return ArticleOutcome.DUPLICATE

    def _with_sections(self, article: Article) -> Article:
        # Only a paper that is already loaded counts: asking would cost a query for each article.
        if paper := article._state.fields_cache.get("arxiv"):
            article.metadata["sections"] = paper.sections
        return article

    def _record_failure(self, event: ArticleScrapedEvent, error: Exception) -> None:
        cause = f"The article could not be saved: {error}"
        url_hash = ""
        with suppress(ValueError):  # an empty URL may be the very cause
            url_hash = event.url_hash
        failure = Failure(Stage.STORE, storage.origin_id(event), event.url, cause, url_hash)
        FailedTask.objects.record(failure)
