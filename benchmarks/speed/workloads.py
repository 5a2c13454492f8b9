"""What the loopback web serves: feeds of real pages, and feeds that do not change."""

import gzip
import json
import re
from dataclasses import dataclass, field, replace
from html import escape
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.speed.web import HOSTS, STAMP, Resource

_RSS = "application/rss+xml; charset=utf-8"


@dataclass(frozen=True, slots=True)
class Workload:
    feeds: list[str] = field(default_factory=list)
    resources: dict[str, Resource] = field(default_factory=dict)

    def add_feed(self, port: int, items: list[str], etag: str = "", restamp: bool = False) -> None:
        path = f"/feeds/{len(self.feeds)}"
        body = _feed(items, STAMP.decode()) if restamp else _feed(items)
        self.resources[path] = Resource(body, _RSS, etag, restamp)
        self.feeds.append(_url(len(self.feeds), port, path))


def real_pages(corpus: Path, port: int, feeds: int = 100) -> Workload:
    """Ten pages a feed. The feeds give no date or author, so those must come from the page."""
    workload = Workload()
    served = set()
    pages = cycle(
        (Resource(gzip.decompress((folder / f"{name}.html.gz").read_bytes()), "text/html"), gold)
        for folder, name, gold in gold_pages(corpus)
    )
    for feed in range(feeds):
        items = []
        for number, (page, gold) in zip(range(10), pages, strict=False):
            path = f"/pages/{feed}/{number}"
            if id(page) in served:  # or it would be known by its canonical address, and not stored
                page = replace(page, body=re.sub(b"(?i)canonical", b"alternate", page.body))
            served.add(id(page))
            workload.resources[path] = page
            opening = (gold.get("text") or " ".join(gold.get("with", [])))[:200]
            title = gold.get("title") or opening[:60] or path
            items.append(_item(_url(feed, port, path), title, opening))
        workload.add_feed(port, items)
    return workload


def steady_feeds(
    corpus: Path, port: int, characters: int, feeds: int = 500, *, reworded: bool = False
) -> Workload:
    """Twenty entries a feed. Half send an ETag, and a quarter change only their own date.

    The corpus is small, so entries share paragraphs, unless `reworded` shuffles each one's words.
    """
    workload = Workload()
    lines = (
        line for _, _, gold in gold_pages(corpus) for line in gold.get("text", "").splitlines()
    )
    paragraphs = [line[:characters] for line in lines if len(line) > 80]
    for feed in range(feeds):
        items = []
        for number in range(20):
            # Each entry strides through the corpus differently, so that no two are copies.
            position, text = feed * 20 + number, []
            while sum(map(len, text)) < characters:
                text.append(paragraphs[(position * (2 * len(text) + 1)) % len(paragraphs)])
            if reworded:
                shuffle = Random(position).sample
                text = [" ".join(shuffle(words, len(words))) for words in map(str.split, text)]
            html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text)
            date = f"<pubDate>{number + 1:02} Jun 2026 10:00:00 GMT</pubDate>"
            items.append(_item(_url(feed, port, f"/{feed}/{number}"), text[0][:60], html, date))
        workload.add_feed(port, items, f'"feed-{feed}"' if feed % 2 else "", restamp=feed % 4 == 0)
    return workload


def papers(corpus: Path, port: int) -> Workload:
    """A feed for each PDF, which links to it."""
    paths = sorted(corpus.glob("arxiv/pdf/*.pdf"))
    workload = one_entry_feeds(port, len(paths))
    for feed, path in enumerate(paths):
        workload.resources[f"/pages/{feed}"] = Resource(path.read_bytes(), "application/pdf")
    return workload


def one_entry_feeds(port: int, feeds: int) -> Workload:
    workload = Workload()
    for feed in range(feeds):
        workload.add_feed(port, [_item(_url(feed, port, f"/pages/{feed}"), f"Entry {feed}", "")])
    return workload


def gold_pages(corpus: Path) -> list[tuple[Path, str, dict]]:
    return [
        (path.parent, name, gold)
        for path in sorted(corpus.glob("pages/*/gold.json"))
        for name, gold in json.loads(path.read_text()).items()
    ]


def _url(feed: int, port: int, path: str) -> str:
    return f"http://{HOSTS[feed % len(HOSTS)]}:{port}{path}"


def _item(link: str, title: str, description: str, more: str = "") -> str:
    return (
        f"<item><title>{escape(title)}</title><link>{link}</link><guid>{link}</guid>"
        f"<description>{escape(description)}</description>{more}</item>"
    )


def _feed(items: list[str], built: str = "Tue, 30 Jun 2026 10:00:00 GMT") -> bytes:
    return (
        '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>Feed</title>'
        f"<lastBuildDate>{built}</lastBuildDate>{''.join(items)}</channel></rss>"
    ).encode()
