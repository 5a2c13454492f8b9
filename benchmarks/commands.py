"""Runs whole commands, as a user would, and measures them."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
import psycopg

PROJECT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, slots=True)
class Measured:
    seconds: float
    output: str
    megabytes: float = 0  # the peak of all its processes' resident memory, added up

    def expect(self, **counts: int) -> Measured:
        """A time counts only if the work was done."""
        reported = json.loads(self.output)
        if wrong := {key: reported[key] for key in counts if reported[key] != counts[key]}:
            raise SystemExit(f"Expected {counts}, but the command reported {wrong}.")
        return self


def measure(
    *command: object, environment: dict[str, str] | None = None, memory: bool = False
) -> Measured:
    peaks, done = [0.0], threading.Event()
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, command)],
        cwd=PROJECT,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
        text=True,
    )
    if memory:  # watching costs CPU, so races are run without it
        threading.Thread(target=_watch, args=[process.pid, peaks, done]).start()
    output = process.communicate()[0]
    seconds = time.perf_counter() - started
    done.set()
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}.")
    return Measured(seconds, output, max(peaks))


def _watch(pid: int, peaks: list[float], done: threading.Event) -> None:
    while not done.wait(0.2):
        with suppress(psutil.NoSuchProcess):
            family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
            peaks.append(sum(member.memory_info().rss for member in family) / 2**20)


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """The address of a new, empty database on that PostgreSQL server."""
    name = f"benchmark_{uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@dataclass(frozen=True, slots=True)
class Gleanery:
    """An installation in a scratch folder, with every feature at its default but the pacing."""

    folder: Path
    database_url: str = ""

    @property
    def environment(self) -> dict[str, str]:
        return {
            "DATABASE_URL": self.database_url,
            "EMAIL_URL": "",
            "GLEANERY_DATA_DIR": str(self.folder),
            "GLEANERY_ALLOWED_NETWORKS": "127.0.0.0/8",
            "GLEANERY_HOST_INTERVAL": "0",
            "GLEANERY_DEFAULT_KEYWORDS": "",
            "GLEANERY_LLM_URL": "",
            "GLEANERY_PROXY": "",
        }

    def __call__(self, *arguments: object, memory: bool = False) -> Measured:
        return measure("manage.py", *arguments, environment=self.environment, memory=memory)

    def set_up(self, feeds: list[str], **fields: Any) -> Measured:
        # As installing does, for Gleanery and its peers alike.
        measure("-m", "compileall", "-q", "config", "collection", "processing")
        self("migrate")
        sources = self.folder / "sources.json"
        sources.write_text(json.dumps([{"url": url, **fields} for url in feeds]))
        return self("import_sources", sources)
