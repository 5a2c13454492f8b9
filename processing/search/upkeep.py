"""The receivers that set the index up, and spare searches the work of catching up."""

from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig
from django.db import connection, transaction
from django.db.models.signals import post_delete, post_migrate, post_save, pre_migrate
from django.dispatch import receiver

from processing.models import Analysis, Article, ArxivMetadata, TextChange
from processing.search import index
from processing.search.engines import engine


@receiver(pre_migrate)
def make_way(app_config: AppConfig, plan: Sequence[Any] = (), **kwargs: Any) -> None:
    if app_config.label == "processing" and any(step.app_label == "processing" for step, _ in plan):
        _run(engine().before_migration())


@receiver(post_migrate)
def install(app_config: AppConfig, **kwargs: Any) -> None:
    if app_config.label != "processing":
        return
    if TextChange._meta.db_table not in connection.introspection.table_names():
        return  # migrated backwards
    with transaction.atomic():
        if not engine().is_installed():
            _run(engine().installation())
            index.distrust()
    index.catch_up()


@receiver([post_save, post_delete], sender=Article)
@receiver(post_save, sender=ArxivMetadata)
@receiver(post_save, sender=Analysis)
def catch_up_soon(**kwargs: Any) -> None:
    transaction.on_commit(index.catch_up, robust=True)


def _run(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
