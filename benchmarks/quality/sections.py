"""Score the top-level headings that the PDF reader finds, and its CPU time beside pypdf's."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from io import BytesIO
from pathlib import Path
from statistics import median
from time import process_time

from pypdf import PdfReader

from collection.extraction.documents import UnreadableError
from collection.extraction.pdf.file import open_pdf
from collection.extraction.pdf.paper import read_file

SAME_HEADING = 0.9  # similarity, on lowercase letters and digits
UNSCORED = re.compile(r"abstract$|acknowledge?ments?|references$|bibliography$|appendi(x|ces)")


@dataclass(frozen=True, slots=True)
class Tally:
    right: int = 0
    false: int = 0
    missed: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.right + other.right, self.false + other.false, self.missed + other.missed)

    def __str__(self) -> str:
        found, wanted = self.right + self.false, self.right + self.missed
        return (
            f"{2 * self.right / max(1, found + wanted):.3f} "
            f"(precision {self.right / max(1, found):.3f}, "
            f"recall {self.right / max(1, wanted):.3f})"
        )


def score(corpus: Path) -> list[tuple[str, str]]:
    folder = corpus / "arxiv" / "pdf"
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    with_bookmarks = without_bookmarks = Tally()
    ours, plain = [], []
    for name, expected in gold.items():
        body = (folder / name).read_bytes()
        labels = expected["headings"], expected["ignore"]
        started = process_time()
        try:
            file = open_pdf(body)
            found = read_file(file).sections
        except UnreadableError:
            with_bookmarks += compare([], *labels)
            without_bookmarks += compare([], *labels)
            continue
        ours.append(process_time() - started)
        plain.append(_plain_seconds(body))
        with_bookmarks += compare(found, *labels)
        without_bookmarks += compare(read_file(replace(file, bookmarks=[])).sections, *labels)
    return [
        ("Papers read", f"{len(ours)} of {len(gold)}"),
        ("Top-level heading F1", str(with_bookmarks)),
        ("The same, bookmarks ignored", str(without_bookmarks)),
        ("Median CPU a paper", f"{median(ours or [0]):.2f} s"),
        ("The same, plain pypdf text", f"{median(plain or [0]):.2f} s"),
    ]


def compare(found: Iterable[str], headings: Iterable[str], ignore: Iterable[str]) -> Tally:
    wanted, ignored = _scored(headings), _scored(ignore)
    right = false = 0
    for heading in _scored(found):
        if match := _match(heading, wanted):
            wanted.remove(match)
            right += 1
        elif not _match(heading, ignored):
            false += 1
    return Tally(right, false, len(wanted))


def _scored(headings: Iterable[str]) -> list[str]:
    reduced = ("".join(filter(str.isalnum, heading.lower())) for heading in headings)
    return [heading for heading in reduced if not UNSCORED.match(heading)]


def _match(heading: str, among: list[str]) -> str | None:
    similarity = {other: SequenceMatcher(None, heading, other).ratio() for other in among}
    best = max(similarity, key=similarity.__getitem__, default=None)
    return best if best and similarity[best] >= SAME_HEADING else None


def _plain_seconds(body: bytes) -> float:
    started = process_time()
    for page in PdfReader(BytesIO(body)).pages:
        page.extract_text()
    return process_time() - started
