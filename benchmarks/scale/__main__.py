"""Times pages on a large archive: python -m benchmarks.scale CORPUS ARTICLES

It fills the database that DATABASE_URL names, so give it an empty one, or one that it has filled.
"""

import argparse
import os
import time
from pathlib import Path
from statistics import median, quantiles

import django
from django.core.management import call_command

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("articles", type=int)
parser.add_argument("--requests", type=int, default=40, help="of each kind; 0 only fills")
arguments = parser.parse_args()
if not os.environ.get("DATABASE_URL"):
    parser.error("set DATABASE_URL to a scratch database")

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
call_command("migrate", verbosity=0)

from benchmarks.scale.archive import Archive  # noqa: E402
from benchmarks.scale.pages import requests_to_time  # noqa: E402
from processing.models import Article  # noqa: E402

archive = Archive(arguments.corpus)


def time_storing(where: str) -> None:
    for words in (150, 1200):  # an abstract, and a usual article
        now, later = archive.storing_cost(words)
        print(f"Storing {words} words, {where}: {now:.2f} ms, and {later:.2f} ms in a worker")


def time_requests() -> None:
    for label, request in requests_to_time(archive).items():
        times = []
        for _ in range(arguments.requests):
            started = time.perf_counter()
            response = request()
            times.append(1000 * (time.perf_counter() - started))
            if response.status_code != 200:
                raise SystemExit(f"{label} answered {response.status_code}.")
        usual, slow = median(times), quantiles(times, n=20, method="inclusive")[-1]
        print(f"{label:32} median {usual:4.0f} ms   95th percentile {slow:4.0f} ms", flush=True)


if not Article.objects.exists():
    time_storing("empty archive")
began = time.perf_counter()
archive.grow_to(arguments.articles)
print(f"Filled in {time.perf_counter() - began:.0f} s", flush=True)
if arguments.requests:
    time_requests()
    time_storing("full archive")
