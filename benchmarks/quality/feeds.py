"""Scores the feed reader against the titles and links in a corpus's feeds/gold.json."""

import json
from collections import Counter
from pathlib import Path

from collection.extraction.documents import Document, UnreadableError
from collection.extraction.feeds.reader import read_feed
from collection.extraction.results import Entry

STAND_IN_URL = "https://feed.example/feed"


def score(corpus: Path) -> list[tuple[str, str]]:
    """Entries are compared by position, so one that is lost or invented spoils those after it."""
    folder = corpus / "feeds"
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for name, gold in json.loads((folder / "gold.json").read_bytes()).items():
        entries = _read(folder / name, gold.get("feed_url", STAND_IN_URL))
        for label, is_right in _checks(entries, gold["titles"], gold["links"]):
            right[label] += is_right
            total[label] += 1
    return [(label, f"{right[label]:,} of {total[label]:,}") for label in total]


def _read(path: Path, url: str) -> tuple[Entry, ...]:
    try:
        return read_feed(Document(url, "", path.read_bytes())).entries
    except UnreadableError:
        return ()


def _checks(
    entries: tuple[Entry, ...], titles: list[str], links: list[str]
) -> list[tuple[str, bool]]:
    checks = [("Feeds with the right number of entries", len(entries) == len(titles))]
    for position, (title, link) in enumerate(zip(titles, links, strict=True)):
        entry = entries[position] if position < len(entries) else None
        checks.append(("Entries read", entry is not None))
        if title:  # an untitled entry has no right title to compare with
            checks.append(("Titles right", entry is not None and entry.title == title))
        checks.append(("Links right", entry is not None and entry.url == link))
    return checks
