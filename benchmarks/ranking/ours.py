"""Gleanery through its commands, which run in this process to save a thousand start-ups."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.commands import Gleanery
from benchmarks.ranking.trials import Paper

TOPIC = "Interest"
_VERDICTS = {
    True: {"verdict": "relevant"},
    False: {"verdict": "not_relevant"},
    None: {"verdict": "not_relevant", "unread": True},
}
_scratch = TemporaryDirectory()


def run(*arguments: str) -> str:
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


def import_records(records: Iterable[dict[str, Any]], *options: str) -> None:
    path = Path(_scratch.name, "records.jsonl")
    with path.open("w") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    run("import_articles", str(path), *options)


def install_afresh() -> Gleanery:
    empty = _empty_database()
    connection.close()
    shutil.copy(empty, connection.settings_dict["NAME"])
    return Gleanery(empty.parent)


@cache
def _empty_database() -> Path:
    installation = Gleanery(Path(_scratch.name))
    os.environ.update(installation.environment, DJANGO_SETTINGS_MODULE="config.settings")
    django.setup()
    run("migrate")
    connection.close()
    return Path(shutil.copy(connection.settings_dict["NAME"], installation.folder / "empty"))


class Ranker:
    def __init__(self, description: str) -> None:
        self.papers: dict[str, Paper] = {}
        install_afresh()
        run("add_topic", TOPIC, "--description", description)

    def add(self, papers: Sequence[Paper]) -> None:
        self.papers |= {_url(paper): paper for paper in papers}
        import_records(map(_record, papers), "--topic", TOPIC)

    def decide(self, verdicts: dict[Paper, bool | None]) -> None:
        import_records(_record(p) | {"analysis": _VERDICTS[v]} for p, v in verdicts.items())

    def queue(self) -> list[Paper]:
        run("rank")
        lines = run(
            "export_articles", "--topic", TOPIC, "--status", "awaiting", "--order", "likely"
        )
        return [self.papers[json.loads(line)["url"]] for line in lines.split("\n") if line]


def _url(paper: Paper) -> str:
    return f"https://papers.example/{paper.number}"


def _record(paper: Paper) -> dict[str, Any]:
    return {
        "url": _url(paper),
        "title": paper.title,
        "content": paper.abstract,
        "authors": paper.authors,
    }
