from django.db import models
from django.utils import timezone

from processing.models.article import Article


class AnalysisJob(models.Model):
    """The LLM analyser's work on one article. It outlives the Analysis, which can be undone."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="job")
    due_at = models.DateTimeField(null=True)  # when a worker should take it; empty: never
    leased_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    answered = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="job_queue"
            )
        ]

    def __str__(self) -> str:
        return f"Analysis of {self.article_id}"


class Analyser(models.Model):
    """The one row through which all processes share the daily cap and the analyser's worker."""

    day = models.DateField(default=timezone.localdate)
    tokens_spent = models.BigIntegerField(default=0)  # on that day
    awake = models.BooleanField(default=False)  # a task is queued or running
    busy_until = models.DateTimeField(default=timezone.now)  # no other task may start until then
    capped_on = models.DateField(null=True)  # the day on which the cap held an article back
    # The articles that failed since the last success, each with the attempts that it lost.
    failing = models.JSONField(default=dict)
    cause = models.TextField(default="")  # of the last of those failures
    rests_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.tokens_spent} tokens on {self.day}"

    @classmethod
    def load(cls, *, lock: bool = False) -> Analyser:
        rows = cls.objects.select_for_update() if lock else cls.objects.all()
        return rows.get_or_create(pk=1)[0]
