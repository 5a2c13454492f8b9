"""Ways to run the pipeline and read what it left."""

import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from django.db import connection
from django.db.models import DateTimeField, F

from collection.models import ListedEntry, ScraperSetting
from collection.pipeline.run import collect
from processing.models import Article, FailedTask

MANAGE = Path(__file__).parent.parent / "manage.py"


def run(**options):
    """Collects every source. Returns the counts that are not zero."""
    totals = collect(ScraperSetting.objects.all(), **options).totals()
    return {name: count for name, count in totals.items() if count}


def work():
    """Collects what is due, as a worker would. Returns the counts that are not zero."""
    totals = collect(ScraperSetting.objects.due(), by_hand=False).totals()
    return {name: count for name, count in totals.items() if count}


def let_pass(**span):
    """Moves all that collection knows of time into the past."""
    for model in (ScraperSetting, ListedEntry, FailedTask):
        names = [field.name for field in model._meta.fields if isinstance(field, DateTimeField)]
        model.objects.update(**{name: F(name) - timedelta(**span) for name in names})


def titles():
    return sorted(Article.objects.values_list("title", flat=True))


def launch(*arguments, environment=(), **options):
    """Starts manage.py in a process of its own, on the test's database."""
    name = connection.settings_dict["NAME"]
    server = urlsplit(os.environ["DATABASE_URL"])
    url = server._replace(path=f"/{name}").geturl() if server.scheme else f"sqlite:///{name}"
    ours = {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": url}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [sys.executable, MANAGE, *arguments],
        env=os.environ | ours | dict(environment),
        cwd=os.environ["GLEANERY_DATA_DIR"],
        text=True,
        **streams | options,
    )


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
