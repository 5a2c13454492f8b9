"""Keeps memberships in step with their article, however it is written."""

from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.dispatch import receiver

from processing.db import triggers
from processing.db.triggers import Trigger
from processing.models.membership import COPIED

_ARTICLES = "processing_article"
_SOURCES, _TOPICS = "processing_sourcemembership", "processing_topicmembership"
_COLUMNS, _VALUES = ", ".join(COPIED), ", ".join(f"new.{column}" for column in COPIED)

_JOIN_FIRST = f"""
    INSERT INTO {_SOURCES} (article_id, origin_id, {_COLUMNS})
    VALUES (new.id, new.origin_id, {_VALUES}) ON CONFLICT DO NOTHING;
    INSERT INTO {_TOPICS} (article_id, topic_id, listed, {_COLUMNS})
    SELECT new.id, new.topic_id, TRUE, {_VALUES} WHERE new.topic_id IS NOT NULL
    ON CONFLICT (article_id, topic_id) DO UPDATE SET listed = TRUE;"""
_LEAVE_FIRST = f"""
    DELETE FROM {_SOURCES} WHERE article_id = old.id AND origin_id = old.origin_id;
    DELETE FROM {_TOPICS} WHERE article_id = old.id AND topic_id = old.topic_id;"""
_COPY = "".join(
    f"UPDATE {table} SET ({_COLUMNS}) = ({_VALUES}) WHERE article_id = new.id;"
    for table in (_SOURCES, _TOPICS)
)

TRIGGERS = (
    Trigger("join_first", _ARTICLES, "INSERT", _JOIN_FIRST),
    Trigger(
        "change_first",
        _ARTICLES,
        "UPDATE",
        _LEAVE_FIRST + _JOIN_FIRST,
        columns=("origin_id", "topic_id"),
    ),
    Trigger("copy_to_memberships", _ARTICLES, "UPDATE", _COPY, columns=COPIED),
)


@receiver(pre_migrate)
def make_way(app_config: AppConfig, plan: Sequence[Any] = (), **kwargs: Any) -> None:
    if app_config.label == "processing" and any(step.app_label == "processing" for step, _ in plan):
        triggers.remove(TRIGGERS)


@receiver(post_migrate)
def install(app_config: AppConfig, **kwargs: Any) -> None:
    if app_config.label != "processing" or triggers.are_installed(TRIGGERS):
        return
    if triggers.is_fully_migrated("processing"):
        triggers.install(TRIGGERS)
