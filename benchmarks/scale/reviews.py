"""Writes the analyses and scores that a team would have left. They go straight into the tables."""

import random
from datetime import datetime, timedelta

from benchmarks.scale.rows import insert_rows
from processing.db import bulk
from processing.events import ArticleScrapedEvent
from processing.models import Analysis, Article, Verdict
from processing.models.analysis import Tagging
from processing.models.membership import TopicMembership
from processing.models.ranking import WHOLE_QUEUE, Score

QUEUE = timedelta(days=15)  # of a million articles in two years, 20,000 wait
TO_CHECK = timedelta(days=18)  # a model analysed those of the three days before
REVIEWERS, TAGS = 8, 200
RELEVANT = 0.1


def analyse(events: list[ArticleScrapedEvent], now: datetime) -> None:
    analyses, taggings = [], []
    for event in events:
        if not event.scraped_at or now - event.scraped_at < QUEUE:
            continue
        by_model, is_relevant = now - event.scraped_at < TO_CHECK, random.random() < RELEVANT
        tags = [tag()] if is_relevant else []
        taggings += [(event.article_id, name, name) for name in tags]
        decided = event.scraped_at + QUEUE * random.random()
        analyses.append(
            {
                "article_id": event.article_id,
                "origin_id": event.origin_id,
                "scraped_at": event.scraped_at,
                "verdict": Verdict.RELEVANT if is_relevant else Verdict.NOT_RELEVANT,
                "username": "" if by_model else reviewer(),
                "model_name": "model" if by_model else "",
                "tags": tags,
                "decision": event.article_id,
                "saved_at": decided,
                "changed_at": decided,
            }
        )
    insert_rows(Analysis, analyses)
    bulk.insert(Tagging, ["article", "key", "name"], taggings)
    Article.objects.filter(pk__in=[row["article_id"] for row in analyses]).update(awaiting=False)


def score_queue() -> None:
    waiting = list(TopicMembership.objects.filter(awaiting=True).values_list("article", "topic"))
    scopes = waiting + [(article, WHOLE_QUEUE) for article in dict(waiting)]
    rows = [(article, scope, random.random(), ["word"], True) for article, scope in scopes]
    bulk.insert(
        Score, ["article", "scope", "value", "words", "awaiting"], rows, unique=["article", "scope"]
    )


def reviewer() -> str:
    return f"reviewer{random.randrange(REVIEWERS)}"


def tag() -> str:
    """A few are on many articles, and most on few."""
    return f"tag{int(TAGS ** random.random())}"
