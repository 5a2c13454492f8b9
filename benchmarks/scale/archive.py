"""Fills a database through the code that stores real articles, with search and stories on."""

import random
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import batched
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.scale import reviews
from benchmarks.scale.rows import insert_rows
from benchmarks.scale.texts import prepared_texts, texts_of
from collection.models import EntryState, ListedEntry, ScraperSetting
from processing.db import triggers
from processing.events import ArticleScrapedEvent, article_scraped
from processing.models import Article, Topic
from processing.models.ids import uuid7
from processing.search import index, postgresql

SOURCES, TOPICS, AUTHORS = 5000, 20, 50_000
SEARCHES = {"Gathered widely": "data OR system", "Gathered narrowly": "solar energy"}
SPAN = timedelta(days=730)
BATCH = 200  # as a collection commits them
LARGE_BATCH = 10_000  # for filling


class Archive:
    def __init__(self, corpus: Path) -> None:
        self.corpus, self.texts = corpus, texts_of(corpus)
        if not ScraperSetting.objects.exists():
            _add_sources()
        self.sources = list(ScraperSetting.objects.all())

    def grow_to(self, size: int) -> None:
        """The articles are spread over two years, and all but the newest are analysed."""
        if not (starts := range(Article.objects.count(), size, LARGE_BATCH)):
            return
        now = timezone.now()
        with _filling(), ProcessPoolExecutor(1, get_context("spawn")) as helper:
            coming = helper.submit(prepared_texts, self.corpus, LARGE_BATCH)
            for start in starts:
                texts = coming.result()
                coming = helper.submit(prepared_texts, self.corpus, LARGE_BATCH)
                self._store(
                    [
                        self._event(text, now - SPAN * (1 - number / size), prepared=prepared)
                        for number, (text, prepared) in zip(range(start, size), texts, strict=False)
                    ],
                    now,
                )
            reviews.score_queue()

    def storing_cost(self, words: int, count: int = 3000) -> tuple[float, float]:
        """Milliseconds to store one more article, and for what that leaves to a worker."""
        events = [self._event(self.texts.text(words), timezone.now()) for _ in range(count)]
        started = time.perf_counter()
        for some in batched(events, BATCH):
            article_scraped.send(None, events=some)
        stored = time.perf_counter()
        index.keep_up()
        return 1000 * (stored - started) / count, 1000 * (time.perf_counter() - stored) / count

    def _event(self, content: str, collected: datetime, **more: Any) -> ArticleScrapedEvent:
        source = random.choice(self.sources)
        return ArticleScrapedEvent(
            url=f"{source.url}/{uuid.uuid4().hex}",
            title=self.texts.text(9),
            content=content,
            source=source.source,
            topic_id=source.topic_id,
            origin_id=source.origin_id,
            authors=(f"Author{random.randrange(AUTHORS)}",),
            published_at=collected - timedelta(days=random.expovariate(1)),
            scraped_at=collected,
            article_id=uuid7(),
            metadata={"text_source": "page", "source_id": source.pk},
            **more,
        )

    @transaction.atomic
    def _store(self, events: list[ArticleScrapedEvent], now: datetime) -> None:
        for some in batched(events, 1000):
            article_scraped.send(None, events=some)
            reviews.analyse(some, now)
        insert_rows(
            ListedEntry,
            [
                {
                    "source_id": event.metadata["source_id"],
                    "url": event.url,
                    "url_hash": event.url_hash,
                    "state": EntryState.STORED,
                    "link_key": random.getrandbits(63),
                    "listed_at": event.scraped_at,
                    "seen_at": event.scraped_at,
                }
                for event in events
            ],
        )


@contextmanager
def _filling() -> Iterator[None]:
    """Spares the filling what only slows it. All is as usual again before anything is timed."""
    if connection.vendor == "sqlite":
        triggers.run(["PRAGMA cache_size=-4000000", "PRAGMA synchronous=OFF"])
        yield
        triggers.run(["PRAGMA wal_checkpoint(TRUNCATE)"])
    else:
        triggers.run(["DROP INDEX search_index", "SET synchronous_commit = off"])
        yield
        index.keep_up()
        with transaction.atomic():
            triggers.run(postgresql.CREATION[:2])
        triggers.run(["VACUUM ANALYZE"])  # as its autovacuum would have, by now
    connection.close()


@transaction.atomic
def _add_sources() -> None:
    topics = [Topic.objects.create(name=f"Topic {number}") for number in range(TOPICS)]
    for name, search in SEARCHES.items():
        Topic.objects.create(name=name, search=search)
    ScraperSetting.objects.create_all(
        [
            ScraperSetting(
                source=f"Source {number}",
                url=f"https://site{number}.example/feed",
                topic=topics[number % TOPICS],
                interval_minutes=None,  # so that no worker ever asks for these addresses
            )
            for number in range(SOURCES)
        ]
    )
