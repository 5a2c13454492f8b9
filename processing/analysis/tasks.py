"""The analyser's one django-q2 task. New articles queue it, and a schedule runs it each minute."""

import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from processing.analysis import jobs
from processing.analysis.queue import is_on, wake
from processing.analysis.run import work_through
from processing.models import Analyser
from processing.ranking.tasks import update_for

# Then the task goes to the back of the queue, and whatever waits there has its turn.
SLICE_SECONDS = 30
SLICE_ARTICLES = 500
RANKING_SECONDS = 10
SECONDS_TO_SPARE = 20  # for connecting and saving


def analyse_due() -> None:
    if not is_on():
        return
    Analyser.load()
    now = timezone.now()
    lease = now + timedelta(seconds=settings.Q_CLUSTER["timeout"] + SECONDS_TO_SPARE)
    idle = Analyser.objects.filter(busy_until__lte=now).exclude(rests_until__gt=now)
    if not idle.update(busy_until=lease, awake=True):
        return  # another worker is at it, or the server needs a rest

    # After an error the analyser stays marked as awake, so only the schedule starts it again.
    try:
        _work_one_slice()
    except jobs.DailyCapError:
        Analyser.objects.update(capped_on=timezone.localdate())
        return
    finally:
        Analyser.objects.filter(busy_until=lease).update(busy_until=now)
    not_resting = Analyser.objects.exclude(rests_until__gt=timezone.now())
    if not_resting.update(awake=False) and jobs.due().exists():
        wake()


def _work_one_slice() -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    time_left = settings.Q_CLUSTER["timeout"] - SLICE_SECONDS - SECONDS_TO_SPARE
    jobs.tidy()
    if jobs.due().exists():
        update_for(RANKING_SECONDS)  # new articles have no score yet
    ids = list(jobs.in_turn(jobs.due())[:SLICE_ARTICLES])
    for _ in work_through(ids, min(settings.GLEANERY_LLM_TIMEOUT, time_left)):
        if time.monotonic() > deadline:
            break
