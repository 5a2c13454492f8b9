"""Times import, export, briefings and feeds: python -m benchmarks.delivery ARTICLES

It adds to the database that DATABASE_URL names. Give it an empty one, or a copy of one that
benchmarks.scale has filled.
"""

import argparse
import json
import os
import random
import string
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from uuid import uuid4

import django

from benchmarks.commands import measure

WORDS = 150
ITEMS = 200
REQUESTS = 40
TOPIC = f"Briefed {uuid4().hex[:6]}"

VOCABULARY = [
    "".join(random.choices(string.ascii_lowercase, k=random.randint(2, 10))) for _ in range(50_000)
]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def text(words: int) -> str:
    return " ".join(random.choices(VOCABULARY, cum_weights=ZIPF, k=words))


def records(number: int) -> Iterator[dict[str, Any]]:
    """Two years of articles, 70% of them analysed. The last 200 are one topic's briefing."""
    for left in range(number, 0, -1):
        is_item = left <= ITEMS
        moment = datetime.now(UTC) - timedelta(days=0 if is_item else 730 * left / number)
        record: dict[str, Any] = {
            "url": f"https://site.example/{uuid4()}",
            "title": text(9),
            "content": text(WORDS),
            "source_name": f"Imported {left % 500}",
            "topic": TOPIC if is_item else f"Topic {left % 20}",
            "scraped_at": moment.isoformat(),
        }
        if is_item or random.random() < 0.7:
            record["analysis"] = {"verdict": "not_relevant", "saved_at": moment.isoformat()}
            if is_item or random.random() < 0.1:
                written = {"summary": text(50), "key_points": [text(10) for _ in range(3)]}
                record["analysis"] |= written | {"verdict": "relevant", "tags": [text(1)]}
        yield record


def time_command(label: str, *arguments: object, expected: str) -> None:
    before = os.times()
    result = measure("manage.py", *arguments, memory=True)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    if expected not in result.output:
        raise SystemExit(f"{label} did not print {expected!r}.")
    print(f"{label:28}{result.seconds:6.1f} s  CPU {cpu:6.1f} s  {result.megabytes:4.0f} MB")


def time_commands(number: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "articles.jsonl")
        with file.open("w") as lines:
            lines.writelines(f"{json.dumps(record)}\n" for record in records(number))
        time_command("import_articles", "import_articles", file, expected=f" {number:,} new")
        time_command("The same again", "import_articles", file, expected=f" {number:,} known")
    for format in ("jsonl", "csv", "ris", "atom"):
        options = (f"--format={format}", "--topic=Topic 1")
        time_command(f"One topic as {format}", "export_articles", *options, expected="example")
    time_command("briefing", "briefing", f"--topic={TOPIC}", expected="example")


def requests_to_time() -> Iterator[tuple[str, Callable[[], Any]]]:
    from django.contrib.auth.models import User
    from django.test import Client

    from processing.delivery.briefings import editing
    from processing.delivery.briefings.drafts import Draft
    from processing.models import ApiToken, Topic
    from processing.models.feed import Feed

    user, _ = User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)
    token = ApiToken(user=user, name="Timer").issue()
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")

    def getting(address: str) -> Callable[[], Any]:
        return lambda: client.get(address)

    for filters in ({}, {"status": "relevant"}, {"status": "relevant", "topic": "Topic 1"}):
        feed = Feed.objects.create(user=user, filters=filters)
        yield f"Feed {' '.join(filters.values())}", getting(f"/feeds/{feed.secret}.xml")
    yesterday = (datetime.now(UTC) - timedelta(days=1)).date()
    for query in (f"order=decided&decided_since={yesterday}", "order=changed"):
        yield f"API {query[:13]}", getting(f"/api/articles?{query}")

    topic, home = Topic.objects.get(name=TOPIC), "/admin/processing/briefing/"
    draft, stories = f"{home}draft/?topic={topic.pk}", list(Draft.of(topic).stories)
    yield "Briefings", getting(home)
    yield f"Draft of {len(stories)}", getting(draft)
    yield f"Draft of all topics, {len(Draft.of(None).stories)}", getting(f"{home}draft/")
    move = {"number": 1, "action": "before", "neighbour": stories[0]}
    yield "Moving an item", lambda: client.post(draft, move | {"story": random.choice(stories)})
    with editing.editing(topic) as issued:
        editing.issue(issued)
    for format in ("", "html", "markdown"):
        yield f"Issue {format}", getting(f"{home}{issued.briefing.pk}/change/?format={format}")


def time_requests() -> None:
    for label, request in requests_to_time():
        times, cpu_before = [], time.process_time()
        for _ in range(REQUESTS):
            started = time.perf_counter()
            if (status := request().status_code) != 200:
                raise SystemExit(f"{label} answered {status}.")
            times.append(1000 * (time.perf_counter() - started))
        cpu = 1000 * (time.process_time() - cpu_before) / REQUESTS
        slow = quantiles(times, n=20)[-1]
        print(f"{label:28}median {median(times):4.0f} ms  95th {slow:4.0f} ms  CPU {cpu:4.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=int)
    articles = parser.parse_args().articles
    if not os.environ.get("DATABASE_URL"):
        parser.error("set DATABASE_URL to a scratch database")
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    measure("manage.py", "migrate")
    time_commands(articles)
    django.setup()
    time_requests()
