"""Scores article text, title, date and author on the corpus's pages, beside trafilatura.

Sets with full text are scored by the F1 of four-word shingles, with precision and recall each
averaged over pages. The set with snippets is scored by the F1 of snippets found, summed over
pages. The mean weighs the sets equally. Neither reader is told anything that a feed would say.
"""

import gzip
import json
import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import urlsplit

from collection.extraction.documents import Document
from collection.extraction.pages.article import read_page
from collection.extraction.results import Entry

SHINGLE_WORDS = 4


@dataclass(frozen=True)
class Sample:
    dataset: str
    name: str
    document: Document
    gold: dict[str, Any]

    @property
    def is_held_out(self) -> bool:
        """A third of the sites, which nothing is tuned on."""
        host = (urlsplit(self.document.url).hostname or self.name).removeprefix("www.")
        return zlib.crc32(host.encode()) % 3 == 0


@dataclass(frozen=True)
class Reading:
    text: str = ""
    title: str = ""
    date: str = ""
    author: str = ""
    blocked_as: str = ""
    utc_date: str = ""  # `date` is in the zone that the page states; the archive keeps UTC


Results = list[tuple[Sample, Reading]]


def score(corpus: Path) -> list[tuple[str, str]]:
    samples = list(load(corpus))
    ours, our_ms = _run(read_with_gleanery, samples)
    theirs, their_ms = _run(_read_text_with_trafilatura, samples)
    their_metadata, their_full_ms = _run(_read_all_with_trafilatura, samples)

    def beside(measure: Callable[[Results], float], peer: Results = theirs) -> str:
        return f"{measure(ours):.3f} (trafilatura {measure(peer):.3f})"

    rows = [(f"Text F1, mean of the sets, {len(samples)} pages", beside(mean_f1))]
    for label, keep in _subsets(samples).items():
        rows.append((f"Text F1, {label}", beside(partial(_f1_of, keep))))
    for field in ("title", "date", "author"):
        figure = beside(partial(share_right, field=field), their_metadata)
        rows.append((f"Pages with the right {field}", figure))
    for name in sorted({sample.dataset for sample in samples if sample.gold.get("date")}):
        figure = beside(partial(_share_dated, dataset=name), their_metadata)
        rows.append((f"Pages with the right date, {name} set", figure))
    blocked = [reading for _, reading in ours if reading.blocked_as]
    in_utc = [(sample, replace(reading, date=reading.utc_date)) for sample, reading in ours]
    return [
        *rows,
        ("Pages with the right date, by the day in UTC", f"{share_right(in_utc, 'date'):.3f}"),
        ("Pages with a wrong date", beside(_share_misdated, their_metadata)),
        ("Pages called blocked", f"{len(blocked)} of {len(samples)}"),
        (
            "CPU a page, with metadata",
            f"{our_ms:.1f} ms (trafilatura {their_full_ms:.1f} ms; text alone {their_ms:.1f} ms)",
        ),
    ]


def load(corpus: Path) -> Iterator[Sample]:
    for gold_file in sorted(corpus.glob("pages/*/gold.json")):
        for name, gold in json.loads(gold_file.read_bytes()).items():
            body = gzip.decompress(gold_file.with_name(f"{name}.html.gz").read_bytes())
            document = Document(gold["url"], "text/html", body)
            yield Sample(gold_file.parent.name, name, document, gold)


def read_with_gleanery(document: Document) -> Reading:
    page = read_page(document, {}, Entry(url=document.url, title=""))
    reading = Reading(
        page.text, page.title, author=", ".join(page.authors), blocked_as=page.blocked_as
    )
    if not (moment := page.published_at):
        return reading
    return replace(reading, date=str(moment.date()), utc_date=str(moment.astimezone(UTC).date()))


def _read_text_with_trafilatura(document: Document) -> Reading:
    import trafilatura

    return Reading(trafilatura.extract(document.body, include_comments=False) or "")


def _read_all_with_trafilatura(document: Document) -> Reading:
    import trafilatura

    found = trafilatura.bare_extraction(
        document.body, url=document.url, include_comments=False, with_metadata=True
    )
    if not isinstance(found, trafilatura.settings.Document):
        return Reading()
    return Reading(found.text or "", found.title or "", found.date or "", found.author or "")


def _run(read: Callable[[Document], Reading], samples: list[Sample]) -> tuple[Results, float]:
    """Each page's reading, and the mean CPU time in milliseconds."""
    read(samples[0].document)  # imports are not part of a page's cost
    started = time.process_time()
    results = [(sample, read(sample.document)) for sample in samples]
    return results, (time.process_time() - started) * 1000 / len(samples)


def _subsets(samples: list[Sample]) -> dict[str, Callable[[Sample], bool]]:
    return {
        "sites tuned on": lambda sample: not sample.is_held_out,
        "sites held out": lambda sample: sample.is_held_out,
        **{
            f"{name} set": lambda sample, name=name: sample.dataset == name
            for name in sorted({sample.dataset for sample in samples})
        },
    }


def _only(results: Results, keep: Callable[[Sample], bool]) -> Results:
    return [(sample, reading) for sample, reading in results if keep(sample)]


def _f1_of(keep: Callable[[Sample], bool], results: Results) -> float:
    return mean_f1(_only(results, keep))


def mean_f1(results: Results) -> float:
    sets: dict[str, Results] = {}
    for sample, reading in results:
        sets.setdefault(sample.dataset, []).append((sample, reading))
    return fmean(
        _shingle_f1(pages) if "text" in pages[0][0].gold else _snippet_f1(pages)
        for pages in sets.values()
    )


def _shingle_f1(results: Results) -> float:
    precisions, recalls = [], []
    for sample, reading in results:
        found, wanted = shingles(reading.text), shingles(sample.gold["text"])
        shared = (found & wanted).total()
        if found:
            precisions.append(shared / found.total())
        if wanted:
            recalls.append(shared / wanted.total())
    return _f1(fmean(precisions or [0]), fmean(recalls or [0]))


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    starts = range(max(len(words) - SHINGLE_WORDS + 1, 1) if words else 0)
    return Counter(tuple(words[start : start + SHINGLE_WORDS]) for start in starts)


def _snippet_f1(results: Results) -> float:
    wanted = right = wrong = 0
    for sample, reading in results:
        text = " ".join(reading.text.split())
        wanted += len(sample.gold["with"])
        right += sum(" ".join(snippet.split()) in text for snippet in sample.gold["with"])
        wrong += sum(" ".join(snippet.split()) in text for snippet in sample.gold["without"])
    return _f1(right / max(right + wrong, 1), right / max(wanted, 1))


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def share_right(results: Results, field: str) -> float:
    """Among the pages where the field is known."""
    return fmean(
        is_right(field, getattr(reading, field), sample.gold[field])
        for sample, reading in results
        if sample.gold.get(field)
    )


def is_right(field: str, found: str, wanted: str | list[str]) -> bool:
    """The same day, or the same words whatever their case and punctuation."""
    wanted = wanted if isinstance(wanted, str) else " ".join(wanted)
    if field == "date":
        return found == wanted[:10]
    return _words(found) == _words(wanted)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.casefold()) if word not in ("and", "und")]


def _share_dated(results: Results, dataset: str) -> float:
    return share_right(_only(results, lambda sample: sample.dataset == dataset), "date")


def _share_misdated(results: Results) -> float:
    return fmean(
        bool(reading.date) and not is_right("date", reading.date, sample.gold["date"])
        for sample, reading in results
        if sample.gold.get("date")
    )
