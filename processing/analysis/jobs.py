"""Sees that a story is paid for once, by one process, and within the daily cap."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Greatest
from django.utils import timezone

from processing.models import Analyser, AnalysisJob, Article, FailedTask, Failure, Stage
from processing.models.ranking import WHOLE_QUEUE, Score

MAX_ATTEMPTS = 5


class DailyCapError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Claim:
    """The right to send an article, and the tokens that were set aside for it."""

    article: Article
    attempt: int
    day: date
    tokens: int


def unanswered() -> QuerySet[Article]:
    """Articles that await analysis, have attempts left, and whose story no model has had."""
    taken = _story_jobs().filter(Q(answered=True) | Q(leased_until__gt=timezone.now()))
    return Article.objects.filter(~Exists(taken), awaiting=True).exclude(
        job__attempts__gte=MAX_ATTEMPTS
    )


def due() -> QuerySet[Article]:
    return unanswered().filter(job__due_at__lte=timezone.now())


def in_turn(articles: QuerySet[Article]) -> QuerySet[Article, UUID]:
    """The likeliest first, then the newest. What has just failed must not hold up the others."""
    score = Score.objects.filter(article=OuterRef("pk"), scope=WHOLE_QUEUE).values("value")
    order: list[Any] = [Subquery(score).desc(nulls_last=True), "-scraped_at", "-id"]
    if failing := list(Analyser.load().failing):
        order.insert(0, Case(When(pk__in=failing, then=1), default=0))
    return articles.order_by(*order).values_list("pk", flat=True)


def given_up() -> QuerySet[AnalysisJob]:
    return AnalysisJob.objects.filter(
        attempts__gte=MAX_ATTEMPTS, answered=False, article__awaiting=True
    )


@transaction.atomic
def claim(article: Article, tokens: int, lease: timedelta) -> Claim | None:
    """None if someone else was quicker. Attempt and tokens count now, in case of a crash."""
    analyser = Analyser.load(lock=True)  # claims take turns
    if not unanswered().filter(pk=article.pk).exists():
        return None
    today = timezone.localdate()
    spent = analyser.tokens_spent if analyser.day == today else 0
    if spent + tokens > settings.GLEANERY_LLM_DAILY_TOKENS:
        raise DailyCapError(
            f"The daily cap of {settings.GLEANERY_LLM_DAILY_TOKENS:,} tokens is reached: "
            f"{spent:,} are spent, and the next article may take {tokens:,}. "
            "GLEANERY_LLM_DAILY_TOKENS sets it."
        )
    Analyser.objects.update(day=today, tokens_spent=spent + tokens, capped_on=None)
    job, _ = AnalysisJob.objects.get_or_create(article=article)
    expiry = timezone.now() + lease
    _update(article, attempts=job.attempts + 1, leased_until=expiry, due_at=expiry)
    return Claim(article, job.attempts + 1, today, tokens)


def charge(claim: Claim, tokens: int) -> None:
    """Replaces the tokens that were set aside with those that were used."""
    Analyser.objects.filter(day=claim.day).update(
        tokens_spent=F("tokens_spent") + tokens - claim.tokens
    )


def succeed(claim: Claim) -> None:
    _update(claim.article, answered=True, leased_until=None, due_at=None)
    FailedTask.objects.filter(stage=Stage.ANALYSE, url_hash=claim.article.url_hash).resolve()


@transaction.atomic
def fail(article: Article, cause: str, *, last_attempt: bool) -> None:
    failure = Failure(Stage.ANALYSE, article.origin_id, article.url, cause, article.url_hash)
    task = FailedTask.objects.record(failure, max_attempts=1 if last_attempt else None)
    _update(article, leased_until=None, due_at=task.next_try_at)
    if last_attempt:
        _update(article, attempts=MAX_ATTEMPTS)


def give_back(article_id: UUID, attempts: int) -> None:
    """Takes back attempts that were not the article's fault, even if they were its last."""
    job = AnalysisJob.objects.filter(article=article_id, answered=False)
    job.update(attempts=Greatest(F("attempts") - attempts, 0))
    if url_hash := job.filter(due_at=None).values_list("article__url_hash", flat=True).first():
        job.update(due_at=timezone.now())
        failure = FailedTask.objects.unresolved().filter(stage=Stage.ANALYSE, url_hash=url_hash)
        failure.update(next_try_at=timezone.now())


def release(claim: Claim) -> None:
    _update(claim.article, leased_until=None, due_at=timezone.now())


def tidy() -> None:
    """Clears the queue, and the failure log, of what no longer needs a model."""
    overdue = AnalysisJob.objects.filter(due_at__lte=timezone.now())
    answered = _story_jobs("article__story").filter(answered=True)
    overdue.filter(Q(article__awaiting=False) | Exists(answered)).delete()
    for job in overdue.filter(attempts__gte=MAX_ATTEMPTS).select_related("article"):
        fail(job.article, "The last attempt was interrupted.", last_attempt=True)
    waiting = Article.objects.filter(url_hash=OuterRef("url_hash"), awaiting=True)
    FailedTask.objects.filter(~Exists(waiting), stage=Stage.ANALYSE).resolve()


def _story_jobs(story: str = "story") -> QuerySet[AnalysisJob]:
    return AnalysisJob.objects.filter(article__story=OuterRef(story))


def _update(article: Article, **fields: Any) -> None:
    AnalysisJob.objects.filter(article=article).update(**fields)
