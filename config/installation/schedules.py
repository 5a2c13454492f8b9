"""The schedules, and the tasks that an earlier release stored under another name."""

from django_q.models import OrmQ, Schedule, Task
from django_q.signing import BadSignature, SignedPackage

_DAILY = 24 * 60

# Name: (function, minutes between runs)
SCHEDULES = {
    "Collect the sources that are due": ("collection.tasks.collect_due", 1),
    "Analyse the articles that are due": ("processing.analysis.tasks.analyse_due", 1),
    "Index changed text": ("processing.search.index.keep_up", 1),
    "Rank the queue": ("processing.ranking.tasks.keep_up", 1),
    "Call the webhooks that are due": ("processing.delivery.tasks.call_webhooks", 1),
    "Email the briefings that are due": ("processing.delivery.tasks.send_briefings", 1),
    "Prune history": ("collection.tasks.prune_history", _DAILY),
}

# Where each released task function is now. None: it is gone, and so is the need for it.
MOVED: dict[str, str | None] = {
    "collection.on_demand.announce_again": "collection.sources.on_demand.announce_again",
    "processing.search.catch_up": "processing.search.index.keep_up",
    "processing.topic_removal.remove_topic": "processing.ingest.topic_removal.remove_topic",
}


def install() -> None:
    _repoint_rows()
    _repoint_queued_tasks()
    for name, (function, minutes) in SCHEDULES.items():
        if not Schedule.objects.filter(func=function).exists():
            Schedule.objects.create(
                name=name, func=function, schedule_type=Schedule.MINUTES, minutes=minutes
            )


def _repoint_rows() -> None:
    for old, new in MOVED.items():
        if new:
            Schedule.objects.filter(func=old).update(func=new)
            Task.objects.filter(func=old).update(func=new)  # a failed one can be sent again
        else:
            Schedule.objects.filter(func=old).delete()


def _repoint_queued_tasks() -> None:
    for queued in OrmQ.objects.all():
        try:
            task = SignedPackage.loads(queued.payload)
        except BadSignature:
            continue  # left for a machine that has the key
        if task["func"] not in MOVED:
            continue
        if new := MOVED[task["func"]]:
            queued.payload = SignedPackage.dumps(task | {"func": new})
            queued.save(update_fields=["payload"])
        else:
            queued.delete()
