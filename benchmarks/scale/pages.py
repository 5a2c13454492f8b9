"""The requests that are timed. Each call asks for something else, so that no cache flatters it."""

import random
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from benchmarks.scale.archive import AUTHORS, SEARCHES, SOURCES, SPAN, TOPICS, Archive
from benchmarks.scale.reviews import reviewer, tag
from processing.models import ApiToken, Article, Topic
from processing.models.feed import Feed

ARTICLES = "/admin/processing/article/"


def requests_to_time(archive: Archive) -> dict[str, Callable[[], Any]]:
    user, _ = User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)
    token = ApiToken(user=user, name="Timer").issue()
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    queue = list(Article.objects.filter(awaiting=True).values_list("pk", "url")[:1000])
    random.shuffle(queue)
    word, topics = archive.texts.term, list(Topic.objects.filter(search=""))

    def page(**query: str) -> Any:
        return client.get(ARTICLES, query)

    def awaiting(**query: str) -> Any:
        return page(status="awaiting", **query)

    def api(**query: str) -> Any:
        return client.get("/api/articles", query)

    def feed(**filters: str) -> Any:
        secret = Feed.objects.create(user=user, name="Timer", filters=filters).secret
        return client.get(f"/feeds/{secret}.xml")

    def phrase() -> str:
        return f'"{" ".join(random.choices(archive.texts.commonest, k=4))}"'

    return {
        "Dashboard": lambda: client.get("/admin/"),
        "Source list": lambda: client.get(
            "/admin/collection/scrapersetting/", {"p": random.randint(1, 20)}
        ),
        "Topic list": lambda: client.get("/admin/processing/topic/"),
        "Queue, likeliest first": lambda: awaiting(order="likely"),
        "Queue, oldest first": lambda: awaiting(order="oldest"),
        "Queue, one topic": lambda: awaiting(topic=_topic()),
        "Queue, topic by search": lambda: awaiting(topic=random.choice([*SEARCHES])),
        "Queue, one source": lambda: awaiting(source=_source()),
        "Queue, no topic": lambda: awaiting(topic="(none)"),
        "To check, by verdict": lambda: page(status="to_check", verdict="relevant"),
        "Relevant, one topic": lambda: page(status="relevant", topic=_topic(), checked="yes"),
        "By tag": lambda: page(tag=tag()),
        "By reviewer": lambda: page(reviewer=reviewer()),
        "Checked": lambda: page(checked=random.choice(["yes", "no"])),
        "Decided in a period": lambda: page(**_period("decided")),
        "Published in a period": lambda: page(**_period("published")),
        "Earliest decision first": lambda: page(order="decided", topic=_topic()),
        "Article page": lambda: client.get(f"{ARTICLES}{queue.pop()[0]}/change/?status=awaiting"),
        "A decision": lambda: client.post(
            f"{ARTICLES}{queue.pop()[0]}/verdict/",
            {"verdict": "not_relevant"},
            headers={"X-Requested-With": "review"},
        ),
        "Search, one word": lambda: page(q=word()),
        "Search, two words": lambda: page(q=f"{word()} {word()}"),
        "Search, a OR b": lambda: page(q=f"{word()} OR {word()}"),
        "Search, an author": lambda: page(q=f"Author{random.randrange(AUTHORS)}"),
        "Search, an address": lambda: page(q=random.choice(queue)[1]),
        "Search, phrase of common words": lambda: page(q=phrase()),
        "Search in the queue": lambda: awaiting(q=word()),
        "Search in one source": lambda: page(q=word(), source=_source()),
        "Search by date": lambda: page(q=word(), order="newest"),
        "Search, likeliest first": lambda: awaiting(q=word(), order="likely"),
        "API, one topic": lambda: api(topic=_topic()),
        "API, likeliest first": lambda: api(status="awaiting", order="likely"),
        "API, decisions since": lambda: api(order="decided", decided_since=_day()),
        "API search": lambda: api(search=word()),
        "API search by date": lambda: api(
            search=random.choice([word(), *archive.texts.commonest[:1]]), order="newest"
        ),
        "Feed, relevant in a topic": lambda: feed(status="relevant", topic=_topic()),
        "Briefing draft, one topic": lambda: client.get(
            "/admin/processing/briefing/draft/", {"topic": random.choice(topics).pk}
        ),
    }


def _topic() -> str:
    return f"Topic {random.randrange(TOPICS)}"


def _source() -> str:
    return f"Source {random.randrange(SOURCES)}"


def _day() -> str:
    return str(timezone.localdate() - SPAN * random.random())


def _period(name: str) -> dict[str, str]:
    """From a day to a year."""
    end = timezone.localdate() - SPAN * random.random()
    start = end - timedelta(days=365 ** random.random())
    return {f"{name}_since": str(start), f"{name}_until": str(end)}
