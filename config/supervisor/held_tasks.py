"""What becomes of the tasks that a cluster had taken from the queue when it ended.

django-q2 would deliver each again after about 20 minutes, and for ever if it is what kills.
"""

import logging
from collections.abc import Collection

from django.utils import timezone
from django_q.models import OrmQ
from django_q.signing import SignedPackage

MOST_FAULTS = 3

logger = logging.getLogger("gleanery.supervisor")


def put_back(held: Collection[int], suspects: Collection[int]) -> None:
    """Suspects were running at a fault. A second time they wait, and a third they are dropped."""
    for queued in OrmQ.objects.filter(pk__in=held):
        row, faults = OrmQ.objects.filter(pk=queued.pk), 0
        if queued.pk in suspects:
            task = SignedPackage.loads(queued.payload)
            faults = task.get("faults", 0) + 1
            row.update(payload=SignedPackage.dumps(task | {"faults": faults}))
        if faults >= MOST_FAULTS:
            logger.error("Dropped the task %s: %d clusters failed on it.", queued.func(), faults)
            row.delete()
        elif faults <= 1:
            row.update(lock=timezone.now())
