"""Kills a random process of two clusters every minute: python -m benchmarks.soak POSTGRES_URL

Feeds gain posts all the while, and show only their latest. In the end every post must be stored
once, with its own text. A command that ends is started again, as systemd's Restart=always would.
It creates and drops a scratch database on that server.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import psycopg

from benchmarks.commands import PROJECT, Gleanery, scratch_database
from tests.samples import feed, item, page, prose
from tests.server import Site

FEEDS, POSTS_SHOWN, SECONDS_BETWEEN_POSTS = 10, 50, 8
LATENCY = 8  # so that a run is under way for about half of each minute
SECONDS_TO_CATCH_UP = 240
COMMANDS = [("start", "--port", "0"), ("qcluster",)]
LEVELS = ["supervisor", "parent", "sentinel", "worker, monitor or pusher"]


class Blog:
    def __init__(self, number: int) -> None:
        self.site, self.number, self.published = Site(), number, {}
        self.site["/feed"] = lambda request: feed(*map(self._item, self._latest()))

    def publish(self) -> None:
        title = f"Post {self.number}-{len(self.published)}"
        self.site[self._path(title)] = lambda request: time.sleep(LATENCY) or page(title)
        self.published[title] = time.time()

    def _latest(self) -> list[str]:
        return list(self.published)[: -POSTS_SHOWN - 1 : -1]

    def _item(self, title: str) -> str:
        return item(self.site.url(self._path(title)), title, "A teaser.")

    def _path(self, title: str) -> str:
        return f"/posts/{title.split()[1]}"


class Machine:
    def __init__(self, gleanery: Gleanery, command: tuple[str, ...]) -> None:
        self.command = [sys.executable, PROJECT / "manage.py", *command]
        self.environment = os.environ | gleanery.environment
        self.process = None
        self.seen: set[psutil.Process] = set()

    def keep_running(self) -> None:
        if not self.process or self.process.poll() is not None:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=subprocess.DEVNULL
            )

    def family(self) -> list[tuple[str, psutil.Process]]:
        level, found = [psutil.Process(self.process.pid)], []
        for name in [*LEVELS, *["parser or its helper"] * 2]:
            found += [(name, process) for process in level]
            with suppress(psutil.NoSuchProcess):
                level = [child for process in level for child in process.children()]
        self.seen.update(process for _, process in found)
        return found


def soak(url: str, folder: Path, minutes: int) -> None:
    os.environ.update(SECRET_KEY="one key for both machines", GLEANERY_WORKER_LOG_LEVEL="ERROR")
    blogs = [Blog(number) for number in range(FEEDS)]
    installations = [Gleanery(folder / name, url) for name in "ab"]
    installations[0].folder.mkdir()
    installations[0].set_up([blog.site.url("/feed") for blog in blogs], interval_minutes=1)
    machines = [Machine(*pair) for pair in zip(installations, COMMANDS, strict=True)]
    killed: Counter[str] = Counter()
    try:
        begun = time.monotonic()
        for second in range(minutes * 60 + SECONDS_TO_CATCH_UP):
            time.sleep(max(0, begun + second - time.monotonic()))
            for machine in machines:
                machine.keep_running()
            if second >= minutes * 60:
                if second % 5 == 0 and len(stored(url)) >= sum(len(b.published) for b in blogs):
                    break
                continue
            for blog in blogs:
                if (second + 2 * blog.number) % SECONDS_BETWEEN_POSTS == 0:
                    blog.publish()
            if second % 60 == 0:
                kill_at = second + random.randrange(5, 60)
            if second == kill_at:
                role, victim = random.choice([m for machine in machines for m in machine.family()])
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
                    killed[role] += 1
    finally:
        for machine in machines:
            machine.family()
            machine.process.terminate()
            machine.process.wait()
    print(f"Killed: {dict(killed)}")
    report(url, blogs, [process for machine in machines for process in machine.seen])


def stored(url: str) -> list[tuple]:
    with psycopg.connect(url) as database:
        query = "SELECT title, content, scraped_at FROM processing_article"
        return database.execute(query).fetchall()


def report(url: str, blogs: list[Blog], processes: list[psutil.Process]) -> None:
    published = {title: moment for blog in blogs for title, moment in blog.published.items()}
    articles = stored(url)
    titles = {title for title, *_ in articles}
    faults = {
        "lost": len(published.keys() - titles),
        "doubled": len(articles) - len(titles),
        "with another text": sum(prose(title)[0] not in text for title, text, _ in articles),
        "processes left": sum(p.is_running() and p.status() != "zombie" for p in processes),
    }
    delays = [moment.timestamp() - published[title] for title, _, moment in articles]
    with psycopg.connect(url) as database:
        query = "SELECT count(*), count(*) FILTER (WHERE interrupted) FROM collection_run"
        runs, interrupted = database.execute(query).fetchone()
    print(f"{len(published)} posts, {faults}; {interrupted} of {runs} runs were interrupted")
    print(f"From published to stored: median {median(delays):.0f} s, longest {max(delays):.0f} s")
    if any(faults.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("--minutes", type=int, default=20)
    options = parser.parse_args()
    with scratch_database(options.server) as url, TemporaryDirectory() as folder:
        soak(url, Path(folder), options.minutes)
