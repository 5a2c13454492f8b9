"""Watches over django-q2's workers."""

import socket
from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.signals import post_spawn, pre_execute

from collection.models import Heartbeat


@receiver([post_spawn, pre_execute])
def beat(**kwargs: Any) -> None:
    """Starting a task is the proof of life: a cluster can be running and yet frozen."""
    Heartbeat.objects.update_or_create(
        machine=socket.gethostname(), defaults={"seen_at": timezone.now()}
    )


@receiver(pre_execute)
def make_second_try_the_last(task: dict[str, Any], **kwargs: Any) -> None:
    """django-q2 counts only tries that end, so a task that kills its worker would never stop."""
    redelivered_after = timedelta(seconds=Conf.RETRY)
    if timezone.now() - task["started"] >= redelivered_after:
        OrmQ.objects.filter(pk=task.get("ack_id")).delete()
