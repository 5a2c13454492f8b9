"""Scores the suggested `links` selector against labelled blog indexes."""

import json
import time
from pathlib import Path
from typing import Any

from benchmarks.quality.text import load
from collection.extraction.documents import Document
from collection.extraction.listings.reader import read_listing
from collection.extraction.listings.survey import survey_page

GOOD_F1 = 0.9
PLAIN_RULE = "h2 a"


def score(corpus: Path) -> list[tuple[str, str]]:
    folder = corpus / "listings"
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    suggested = plain = mistaken = 0
    seconds = []
    for name, labels in gold.items():
        document = Document(labels["url"], "text/html", (folder / name).read_bytes())
        started = time.process_time()
        survey = survey_page(document)
        seconds.append(time.process_time() - started)
        mistaken += survey.is_article
        if survey.links:
            suggested += link_f1(document, survey.links[0].selector, labels) >= GOOD_F1
        plain += link_f1(document, PLAIN_RULE, labels) >= GOOD_F1
    total = len(gold)
    held_out = [sample.document for sample in load(corpus) if sample.is_held_out]
    recognised = sum(survey_page(document).is_article for document in held_out)
    return [
        (f"Listings with link F1 of {GOOD_F1} or more, first suggestion", _share(suggested, total)),
        (f"Listings with link F1 of {GOOD_F1} or more, `{PLAIN_RULE}`", _share(plain, total)),
        ("Listings taken for one article", _share(mistaken, total)),
        ("Article pages of held-out sites recognised", _share(recognised, len(held_out))),
        (
            "CPU to survey a listing",
            f"{sum(seconds) / total * 1000:.0f} ms (slowest {max(seconds) * 1000:.0f} ms)",
        ),
    ]


def link_f1(document: Document, selector: str, labels: dict[str, Any]) -> float:
    """F1 of the addresses that a run would list. Optional links count neither way."""
    entries = read_listing(document, {"links": selector}).entries
    expected = set(labels["links"])
    found = {entry.url for entry in entries} - (set(labels["optional_links"]) - expected)
    return 2 * len(found & expected) / (len(found) + len(expected))


def _share(count: int, total: int) -> str:
    return f"{count / total:.0%} ({count} of {total})"
