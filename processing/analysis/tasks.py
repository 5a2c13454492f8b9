"""The analyser's one django-q2 task. New articles queue it, and a schedule runs it each minute."""

import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from processing.analysis import jobs
from processing.analysis.queue import is_on, wake
from processing.analysis.run import ServerUnavailableError, work_through
from processing.models import Analyser

# Then the task goes to the back of the queue, and whatever waits there has its turn.
SLICE_SECONDS = 30
SLICE_ARTICLES = 500
SECONDS_TO_SPARE = 20  # for connecting and saving


def analyse_due() -> None:
    if not is_on():
        return
    Analyser.load()
    now = timezone.now()
    lease = now + timedelta(seconds=settings.Q_CLUSTER["timeout"] + SECONDS_TO_SPARE)
    if not Analyser.objects.filter(busy_until__lte=now).update(busy_until=lease, awake=True):
        return  # another worker is at it, or the server needs a rest

    # After an error the analyser stays marked as awake, so only the schedule starts it again.
    rest_until = now
    try:
        _work_one_slice()
    except ServerUnavailableError as error:
        rest_until = error.until
        return
    except jobs.DailyCapError:
        return
    finally:
        Analyser.objects.filter(busy_until=lease).update(busy_until=rest_until)
    Analyser.objects.update(awake=False)
    if jobs.due().exists():
        wake()


def _work_one_slice() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    time_left = settings.Q_CLUSTER["timeout"] - SLICE_SECONDS - SECONDS_TO_SPARE
    jobs.tidy()
    ids = list(jobs.due().values_list("pk", flat=True)[:SLICE_ARTICLES])
    for _ in work_through(ids, min(settings.GLEANERY_LLM_TIMEOUT, time_left)):
        if time.monotonic() > deadline:
            break
