"""Puts articles in the analyser's own queue. One django-q2 task works through all of it."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone
lazy from django_q.tasks import async_task

from processing.events import ArticleProcessedEvent, article_processed
from processing.models import Analyser, AnalysisJob

TASK = "processing.analysis.tasks.analyse_due"


def is_on() -> bool:
    return bool(settings.GLEANERY_LLM_URL)


@receiver(article_processed)
def queue_for_analysis(event: ArticleProcessedEvent, **kwargs: Any) -> None:
    if is_on() and event.article.awaiting:
        # An article that is heard of again keeps its job: its attempts, and that it was answered.
        job = AnalysisJob(article_id=event.article.pk, due_at=timezone.now())
        AnalysisJob.objects.bulk_create([job], ignore_conflicts=True)
        wake()


def retry(url_hashes: Iterable[str]) -> int:
    """Gives articles whose analysis failed a fresh set of attempts, and says how many."""
    jobs = AnalysisJob.objects.filter(article__url_hash__in=url_hashes, answered=False)
    count = jobs.update(attempts=0, due_at=timezone.now())
    if count and is_on():
        Analyser.objects.update(rests_until=None)  # whoever asks may have mended the cause
        transaction.on_commit(wake)
    return count


def wake() -> None:
    """Queues the task, unless it is on its way. If it gets lost, the schedule runs it."""
    if not Analyser.load().awake and Analyser.objects.filter(awake=False).update(awake=True):
        async_task(TASK)
