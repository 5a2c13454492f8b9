"""The requests that are timed. Each call asks for something else, so that no cache flatters it."""

import random
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.test import Client

from benchmarks.scale.archive import SOURCES, TOPICS, Archive
from processing.models import ApiToken, Article

ARTICLES = "/admin/processing/article/"


def requests_to_time(archive: Archive) -> dict[str, Callable[[], Any]]:
    user, _ = User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)
    token = ApiToken(user=user, name="Timer").issue()
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    queue = Article.objects.filter(awaiting=True).order_by("scraped_at")
    ids = list(queue.values_list("pk", flat=True)[:5000])
    random.shuffle(ids)
    # Drawn from running text, so common words come up as often as they are used.
    terms = [word for word in archive.words if word.isalpha() and len(word) > 4]

    def topic() -> str:
        return f"Topic {random.randrange(TOPICS)}"

    def awaiting(**filters: str) -> Any:
        return client.get(ARTICLES, {"status": "awaiting", **filters})

    def words(count: int) -> str:
        return " ".join(random.choices(terms, k=count))

    return {
        "Dashboard": lambda: client.get("/admin/"),
        "Source list": lambda: client.get(
            "/admin/collection/scrapersetting/", {"p": random.randint(1, 20)}
        ),
        "Queue": awaiting,
        "Queue, one topic": lambda: awaiting(topic=topic()),
        "Queue, one source": lambda: awaiting(source=f"Source {random.randrange(SOURCES)}"),
        "Article page": lambda: client.get(f"{ARTICLES}{ids.pop()}/change/?status=awaiting"),
        "A decision": lambda: client.post(
            f"{ARTICLES}{ids.pop()}/verdict/",
            {"verdict": "relevant"},
            headers={"X-Requested-With": "desk"},
        ),
        "Search, one word": lambda: client.get(ARTICLES, {"q": words(1)}),
        "Search, two words": lambda: client.get(ARTICLES, {"q": words(2)}),
        "Search in the queue": lambda: awaiting(q=words(1)),
        "API page": lambda: client.get("/api/articles", {"topic": topic()}),
        "API search": lambda: client.get("/api/articles", {"search": words(1)}),
    }
