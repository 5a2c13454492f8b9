"""Times pages on a large archive: python -m benchmarks.scale CORPUS ARTICLES

It fills the database that DATABASE_URL names, so give it an empty one.
"""

import argparse
import os
import time
from pathlib import Path
from statistics import median, quantiles

import django
from django.core.management import call_command

REQUESTS = 100

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("articles", type=int)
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
        print(f"Storing {words} words, {where}: {archive.storing_cost(words):.2f} ms", flush=True)


if not Article.objects.exists():
    time_storing("empty archive")
archive.grow_to(arguments.articles)

for label, request in requests_to_time(archive).items():
    times = []
    for _ in range(REQUESTS):
        started = time.perf_counter()
        response = request()
        times.append(1000 * (time.perf_counter() - started))
        if response.status_code != 200:
            raise SystemExit(f"{label} answered {response.status_code}.")
    slow = quantiles(times, n=20)[-1]
    print(f"{label:22} median {median(times):4.0f} ms   95th percentile {slow:4.0f} ms", flush=True)
time_storing("full archive")
