"""What `migrate` sets up besides tables: the two groups and the schedules."""

from typing import Any

from django.apps import apps as installed_apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django_q.models import Schedule

GROUPS = {
    "Editors": {
        "scrapersetting": ("view", "add", "change", "delete"),
        "topic": ("view", "add", "change", "delete"),
        "failedtask": ("view", "change"),
        "run": ("view",),
        "apitoken": ("view", "add", "delete"),
        "article": ("view",),
    },
    "Reviewers": {
        "article": ("view",),
        "analysis": ("view", "add", "change", "delete"),
        "apitoken": ("view", "add", "delete"),
    },
}

SCHEDULES = {
    "Collect the sources that are due": ("collection.tasks.collect_due", 1),
    "Analyse the articles that are due": ("processing.analysis.tasks.analyse_due", 1),
    "Index changed text": ("processing.search.catch_up", 1),
    "Prune history": ("collection.tasks.prune_history", 24 * 60),
}


def install(**kwargs: Any) -> None:
    migrations = MigrationExecutor(connection)
    if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
        return  # a partial or backward migration: some tables are missing
    _install_groups()
    for name, (function, minutes) in SCHEDULES.items():
        if not Schedule.objects.filter(func=function).exists():
            Schedule.objects.create(
                name=name, func=function, schedule_type=Schedule.MINUTES, minutes=minutes
            )


def _install_groups() -> None:
    labels = ("collection", "processing")
    for label in labels:
        create_permissions(installed_apps.get_app_config(label), verbosity=0)
    ours = Permission.objects.filter(content_type__app_label__in=labels)
    for name, grants in GROUPS.items():
        group, created = Group.objects.get_or_create(name=name)
        if created:  # afterwards the group is the administrator's to change
            codenames = [f"{verb}_{model}" for model, verbs in grants.items() for verb in verbs]
            group.permissions.set(ours.filter(codename__in=codenames))
