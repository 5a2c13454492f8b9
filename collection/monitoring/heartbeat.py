"""Notes that a worker is alive, for the health check and the admin's banner."""

import socket
from contextlib import suppress
from typing import Any

from django.db import Error as DatabaseError
from django.dispatch import receiver
from django.utils import timezone
from django_q.signals import post_spawn, pre_execute

from collection.models import Heartbeat


@receiver([post_spawn, pre_execute])
def beat(**kwargs: Any) -> None:
    """Starting a task is the proof of life: a cluster can be running and yet frozen."""
    with suppress(DatabaseError):  # an error here would end the worker
        Heartbeat.objects.update_or_create(
            machine=socket.gethostname(), defaults={"seen_at": timezone.now()}
        )
