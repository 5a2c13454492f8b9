"""The receivers that set the index up, and keep it and the topics that search it current."""

import sys
from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig
from django.core.management.color import no_style
from django.db import connection, migrations, transaction
from django.db.models.signals import post_delete, post_migrate, post_save, pre_migrate, pre_save
from django.dispatch import receiver

from processing.db import triggers
from processing.db.triggers import Trigger
from processing.models import Analysis, Article, ArxivMetadata, SearchEntry, TextChange, Topic
from processing.search import index, texts, topics
from processing.search.engines import engine

_MAY_CHANGE_TEXT = (migrations.RunPython, migrations.RunSQL)


@receiver(pre_migrate)
def make_way(app_config: AppConfig, plan: Sequence[Any] = (), **kwargs: Any) -> None:
    ours = [op for step, _ in plan if step.app_label == "processing" for op in step.operations]
    if app_config.label == "processing" and ours:
        triggers.remove(_triggers())
        if any(isinstance(operation, _MAY_CHANGE_TEXT) for operation in ours):
            triggers.run([engine().REMOVAL])


@receiver(post_migrate)
def install(app_config: AppConfig, verbosity: int = 0, **kwargs: Any) -> None:
    if app_config.label != "processing" or not triggers.is_fully_migrated("processing"):
        return
    if not engine().has_index():
        if verbosity and Article.objects.exists():
            (kwargs.get("stdout") or sys.stdout).write(
                "Building the search index. A large archive takes minutes.\n"
            )
        _rebuild()
    elif not triggers.are_installed(_triggers()):
        triggers.install(_triggers())
    index.catch_up()


@receiver([post_save, post_delete], sender=Article)
@receiver(post_save, sender=ArxivMetadata)
@receiver(post_save, sender=Analysis)
def catch_up_soon(**kwargs: Any) -> None:
    transaction.on_commit(index.catch_up, robust=True)


@receiver(pre_save, sender=Topic)
def note_former_search(instance: Topic, **kwargs: Any) -> None:
    stored = Topic.objects.filter(pk=instance.pk).values_list("search", flat=True)
    vars(instance)["former_search"] = stored.first() or ""


@receiver(post_save, sender=Topic)
def follow_search(instance: Topic, **kwargs: Any) -> None:
    if vars(instance).pop("former_search") != instance.search:
        index.catch_up()
        topics.start_gathering(instance.pk)


def _triggers() -> list[Trigger]:
    return [*texts.TRIGGERS, *engine().TRIGGERS]


def _rebuild() -> None:
    """The index is made last, which is fastest, and tells that nothing was interrupted."""
    triggers.remove(_triggers())
    tables = [SearchEntry._meta.db_table, TextChange._meta.db_table]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    triggers.install(texts.TRIGGERS)
    index.fill()
    with transaction.atomic():
        triggers.run(engine().CREATION)
        triggers.install(engine().TRIGGERS)
    for pk in Topic.objects.exclude(search="").values_list("pk", flat=True):
        topics.gather(pk)
