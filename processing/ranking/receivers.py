"""Notes what a decision means for the ranking. Learning is left to a worker."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.dispatch import receiver

from processing.models.analysis import Version
from processing.models.membership import TopicMembership
from processing.models.ranking import WITHOUT_TOPIC, Ranker, Score
from processing.ranking.tasks import wake
from processing.review.signals import Change, analyses_changed


@receiver(analyses_changed)
def follow_the_queue(changes: Sequence[Change], **kwargs: Any) -> None:
    decided = [change.article_id for change in changes if not change.before]
    returned = [change.article_id for change in changes if not change.after]
    Score.objects.filter(article__among=decided).update(awaiting=False)
    Score.objects.filter(article__among=returned).update(awaiting=True)


@receiver(analyses_changed)
def note_verdicts(changes: Sequence[Change], **kwargs: Any) -> None:
    if not (taught := [c.article_id for c in changes if _lesson(c.before) != _lesson(c.after)]):
        return
    topics = TopicMembership.objects.filter(article__among=taught).values("topic")
    rankers = Ranker.objects.filter(Q(scope__in=topics) | Q(scope=WITHOUT_TOPIC))
    # For those that are behind already, a task is on its way.
    if rankers.filter(verdict_changes=F("learned_changes"), learned_at__isnull=False).exists():
        transaction.on_commit(wake, robust=True)
    rankers.update(verdict_changes=F("verdict_changes") + 1)


def _lesson(version: Version | None) -> str | None:
    return version.verdict if version and version.is_judged else None
