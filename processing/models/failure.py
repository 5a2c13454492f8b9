from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.db import models, transaction
from django.utils import timezone

from processing.models.origin import Origin
from processing.text.cleaning import one_line, storable

FIRST_WAIT = timedelta(minutes=5)
LONGEST_WAIT = timedelta(hours=24)
LONGEST_CAUSE = 1000


class Stage(models.TextChoices):
    DISCOVER = "discover", "Reading the source"
    FETCH = "fetch", "Fetching an article"
    STORE = "store", "Storing an article"
    RECEIVER = "receiver", "Handing an article on"
    ANALYSE = "analyse", "Analysing an article"
    WEBHOOK = "webhook", "Calling a webhook"


def back_off(attempts: int) -> timedelta:
    """How long to wait after this many failures in a row."""
    wait: timedelta = FIRST_WAIT * 3 ** min(attempts - 1, 6)
    return min(wait, LONGEST_WAIT)


@dataclass(frozen=True, slots=True)
class Failure:
    stage: Stage
    origin_id: int | None  # none for what concerns no source
    url: str
    cause: str
    url_hash: str = ""  # empty when the source itself failed


class FailedTaskQuerySet(models.QuerySet["FailedTask"]):
    def unresolved(self) -> Self:
        return self.filter(resolved_at=None)

    def resolve(self) -> int:
        return self.unresolved().update(resolved_at=timezone.now(), next_try_at=None)

    @transaction.atomic
    def record(
        self, failure: Failure, *, max_attempts: int | None = None, by_hand: bool = False
    ) -> FailedTask:
        """Counts one more failed attempt. After the last one allowed there is no next try.

        A try by hand is not counted, so it neither uses up the others nor puts them off.
        """
        task, _ = self.select_for_update().get_or_create(
            stage=failure.stage, origin_id=failure.origin_id, url_hash=failure.url_hash
        )
        task.attempts = 1 if task.resolved_at else max(task.attempts + (not by_hand), 1)
        task.url = storable(failure.url)
        task.cause = one_line(failure.cause)[:LONGEST_CAUSE]
        task.failed_at = timezone.now()
        if task.resolved_at:
            task.first_failed_at, task.resolved_at = task.failed_at, None
        given_up = max_attempts is not None and task.attempts >= max_attempts
        task.next_try_at = None if given_up else task.failed_at + back_off(task.attempts)
        task.save()
        return task


class FailedTask(models.Model):
    """One thing that failed, however often it was tried."""

    stage = models.CharField(max_length=8, choices=Stage)
    origin = models.ForeignKey(
        Origin, models.CASCADE, null=True, related_name="failures", verbose_name="source"
    )
    url_hash = models.CharField(max_length=64, blank=True, editable=False)
    url = models.TextField("address")
    cause = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    first_failed_at = models.DateTimeField("first failed", default=timezone.now)
    failed_at = models.DateTimeField("last failed", default=timezone.now, db_index=True)
    next_try_at = models.DateTimeField("next try", null=True, blank=True)
    resolved_at = models.DateTimeField("resolved", null=True, blank=True)

    objects = FailedTaskQuerySet.as_manager()

    class Meta:
        verbose_name = "failure"
        constraints = [
            models.UniqueConstraint(
                fields=["url_hash", "stage", "origin"], name="one_row_per_failed_thing"
            ),
            models.UniqueConstraint(
                fields=["url_hash", "stage"],
                condition=models.Q(origin=None),
                name="one_row_per_failed_thing_of_no_source",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_stage_display()}: {self.url}"
