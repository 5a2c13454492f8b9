"""Fills a database through the code that stores real articles, with search and stories on."""

import random
import time
import uuid
from pathlib import Path

from django.db import connection, transaction

from benchmarks.speed.workloads import gold_pages
from collection.models import EntryState, ListedEntry, ScraperSetting
from processing.events import ArticleScrapedEvent, article_scraped
from processing.models import Analysis, Article, Topic, Verdict

SOURCES, TOPICS = 5000, 20
BATCH = 200
WORDS = 150
REVIEWED = 0.7  # the oldest articles; the rest are the queue


class Archive:
    """Articles are stitched from short runs of the corpus's words, so phrases are real ones."""

    def __init__(self, corpus: Path) -> None:
        texts = (gold.get("text", "") for _, _, gold in gold_pages(corpus))
        # A "word" of unspaced Japanese can be a whole paragraph, which would make copies.
        self.words = [word for word in " ".join(texts).split() if len(word) <= 30]
        self.random = random.Random()
        if not ScraperSetting.objects.exists():
            _add_sources()
        self.sources = list(ScraperSetting.objects.all())

    def grow_to(self, size: int) -> None:
        for stored in range(Article.objects.count(), size, BATCH):
            with transaction.atomic():
                events = self._events(WORDS)
                article_scraped.send(None, events=events)
                self._note_listed(events)
                if stored < REVIEWED * size:
                    self._review(events)
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":  # as its autovacuum would have, by now
                cursor.execute("VACUUM ANALYZE")

    def storing_cost(self, words: int, batches: int = 15) -> float:
        """Milliseconds to store one more article."""
        work = [self._events(words) for _ in range(batches)]
        started = time.perf_counter()
        for events in work:
            article_scraped.send(None, events=events)
        return 1000 * (time.perf_counter() - started) / (batches * BATCH)

    def text(self, length: int) -> str:
        starts = self.random.choices(range(len(self.words)), k=length // 3)
        return " ".join(word for start in starts for word in self.words[start : start + 3])

    def _events(self, words: int) -> list[ArticleScrapedEvent]:
        return [
            ArticleScrapedEvent(
                url=f"{source.url}/{uuid.uuid4()}",
                title=self.text(9),
                content=self.text(words),
                source=source.source,
                topic_id=source.topic_id,
                origin_id=source.origin_id,
                metadata={"text_source": "page", "source_id": source.pk},
            )
            for source in self.random.choices(self.sources, k=BATCH)
        ]

    def _note_listed(self, events: list[ArticleScrapedEvent]) -> None:
        ListedEntry.objects.bulk_create(
            ListedEntry(
                source_id=event.metadata["source_id"],
                url=event.url,
                url_hash=event.url_hash,
                state=EntryState.STORED,
                link_key=self.random.getrandbits(63),
            )
            for event in events
        )

    def _review(self, events: list[ArticleScrapedEvent]) -> None:
        hashes = [event.url_hash for event in events]
        articles = Article.objects.filter(url_hash__in=hashes, awaiting=True)
        Analysis.objects.bulk_create(
            Analysis(article=article, username="seed", verdict=self.random.choice(Verdict.values))
            for article in articles.only("origin", "scraped_at")
        )
        articles.update(awaiting=False)


@transaction.atomic
def _add_sources() -> None:
    topics = [Topic.objects.create(name=f"Topic {number}") for number in range(TOPICS)]
    for number in range(SOURCES):
        url, topic = f"https://site{number}.example/feed", topics[number % TOPICS]
        # Collected only by hand, so that no worker ever asks for these addresses.
        ScraperSetting(
            source=f"Source {number}", url=url, topic=topic, interval_minutes=None
        ).save()
