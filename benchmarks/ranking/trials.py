"""A simulated reader, who works through a corpus with a ranker's help."""

import gzip
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import Any, Protocol

SCREENED_AT_ONCE = 25


@dataclass(frozen=True, slots=True)
class Paper:
    """All that a ranker is shown. The categories are the labels, so they are not here."""

    number: int
    title: str
    abstract: str
    authors: tuple[str, ...]


class Ranker(Protocol):
    def add(self, papers: Sequence[Paper]) -> None: ...

    def decide(self, verdicts: dict[Paper, bool | None]) -> None:
        """None dismisses a paper unread."""

    def queue(self) -> list[Paper]:
        """The waiting papers, likeliest first."""


NewRanker = Callable[[str], Ranker]  # given the topic's description


def read(path: Path) -> dict[Paper, dict[str, Any]]:
    with gzip.open(path) as lines:
        records = list(map(json.loads, lines))
    return {
        Paper(n, r["title"] or "Untitled", r["abstract"] or "", tuple(r.get("authors", ()))): r
        for n, r in enumerate(records)
    }


def follow_stream(
    new_ranker: NewRanker, path: Path, interest: dict[str, Any], *, gives_verdicts: bool
) -> float:
    """Reads all of day one, then each day's top fifth. The share found, from day two on."""
    records, ranker = read(path), new_ranker(interest["description"])
    wanted = {p for p, r in records.items() if set(r["categories"]) & set(interest["categories"])}
    by_day = groupby(sorted(records, key=lambda p: records[p]["day"]), lambda p: records[p]["day"])
    days = [list(papers) for _, papers in by_day]
    found: set[Paper] = set()
    for today in days:
        ranker.add(today)
        seen = set(today if today is days[0] else ranker.queue()[: ceil(len(today) / 5)])
        found |= seen & wanted
        ranker.decide({p: p in wanted if gives_verdicts and p in seen else None for p in today})
    return len(found.difference(days[0])) / len(wanted.difference(days[0]))


def screen(new_ranker: NewRanker, path: Path, seed: int) -> float:
    """Starts from one relevant and one other record. The share found in the first fifth."""
    records, ranker, chance = read(path), new_ranker(""), random.Random(seed)
    labels = {paper: bool(record["relevant"]) for paper, record in records.items()}
    ranker.add(chance.sample(list(labels), len(labels)))  # a file may list the relevant first
    seen: list[Paper] = []
    batch = [chance.choice([p for p in labels if labels[p] is side]) for side in (True, False)]
    while len(seen := seen + batch) < len(labels) / 5:
        ranker.decide({paper: labels[paper] for paper in batch})
        queue = ranker.queue()
        # A verdict also covers a record's duplicates, which count as read.
        batch = [*labels.keys() - queue - set(seen), *queue[:SCREENED_AT_ONCE]]
    return sum(labels[paper] for paper in seen[: ceil(len(labels) / 5)]) / sum(labels.values())
