import uuid
from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

WORKER_SILENCE = timedelta(minutes=6)  # longer than any task may take


class Trigger(models.TextChoices):
    COMMAND = "command"
    WORKER = "worker"


class Run(models.Model):
    """One pass of the pipeline. While it lasts, it owns the sources and pages it has claimed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    trigger = models.CharField("started by", max_length=7, choices=Trigger)
    machine = models.CharField(max_length=255)
    started_at = models.DateTimeField("started", default=timezone.now, db_index=True)
    alive_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField("finished", null=True, blank=True, db_index=True)
    interrupted = models.BooleanField(default=False)
    sources = models.PositiveIntegerField(default=0)
    new = models.PositiveIntegerField(default=0)
    duplicate = models.PositiveIntegerField(default=0)
    duplicate_needs_analysis = models.PositiveIntegerField("still awaiting", default=0)
    filtered = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    pages_missed = models.PositiveIntegerField(default=0)  # the feed's text was stored instead

    class Meta:
        ordering = ["-started_at"]

    def __str__(self) -> str:
        return f"Run of {timezone.localtime(self.started_at):%Y-%m-%d %H:%M}"


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def recent(self) -> Self:
        return self.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)


class Heartbeat(models.Model):
    """When a worker on this machine last started a task."""

    machine = models.CharField(max_length=255, primary_key=True)
    seen_at = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()

    def __str__(self) -> str:
        return self.machine
