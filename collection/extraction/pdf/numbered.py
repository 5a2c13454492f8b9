"""Headings whose numbers run 1, 2, 3 in one style.

Lists, footnotes and tables of contents count too. The sections are the sequence that stands
out most, has text under its members, and uses the usual names.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from collection.extraction.pdf import names
from collection.extraction.pdf.candidates import Heading
from collection.extraction.pdf.lines import BodyType, Face

FULL_SECTION = 12  # lines; a heading with fewer under it counts for less
SKIP_COST = 1.0  # of a number that is missing from the sequence
CONVINCING = 3.0
INTRODUCTION_BONUS = 8.0
LATE_START_COST = 0.7  # the share of its score lost by a sequence that starts at the very end


@dataclass(frozen=True, slots=True)
class _Link:
    heading: Heading
    score: float
    previous: Self | None
    first: Heading


def numbered_headings(candidates: Sequence[Heading], body: BodyType, end: int) -> list[Heading]:
    """The best sequence among candidates, all of which come before the line `end`."""
    numbered = [heading for heading in candidates if heading.number.value is not None]
    styles: dict[tuple[str, Face], list[Heading]] = defaultdict(list)
    leading_faces = {heading.face for heading in numbered} - {body.face}
    for heading in numbered:
        for face in sorted({heading.face} | (heading.faces & leading_faces)):
            styles[heading.number.kind, face].append(heading)
    links = [link for alike in styles.values() for link in _links(alike, body, end)]
    link = max(links, key=lambda link: _rank(link, end), default=None)
    sequence: list[Heading] = []
    score = link.score if link else 0
    while link:
        sequence.append(link.heading)
        link = link.previous
    has_usual_name = any(names.USUAL.match(heading.title) for heading in sequence)
    # With a single typeface to choose from, numbers are all that a document can offer.
    is_typewritten = all(heading.face == body.face for heading in candidates)
    convincing = has_usual_name or (len(sequence) > 1 and (is_typewritten or score >= CONVINCING))
    return sequence[::-1] if convincing else []


def _rank(link: _Link, end: int) -> float:
    lateness = LATE_START_COST * link.first.start / end
    return link.score * (1 - lateness) + INTRODUCTION_BONUS * link.first.is_introduction


def _links(alike: list[Heading], body: BodyType, end: int) -> list[_Link]:
    """For each number, the best sequence that ends with it."""
    best: dict[int, _Link] = {}
    ends = [heading.start for heading in alike[1:]] + [end]
    for heading, next_start in zip(alike, ends, strict=True):
        value = heading.number.value or 0
        weight = _weight(heading, body, lines_under=next_start - heading.end)
        options = [
            _Link(heading, before.score + weight - SKIP_COST * skipped, before, before.first)
            for skipped in (0, 1)
            if (before := best.get(value - 1 - skipped))
        ]
        if value <= 2:
            options.append(_Link(heading, weight - SKIP_COST * (value == 2), None, heading))
        link = max(options, key=lambda link: link.score, default=None)
        if link and weight > 0 and (value not in best or link.score > best[value].score):
            best[value] = link
    return list(best.values())


def _weight(heading: Heading, body: BodyType, lines_under: int) -> float:
    usual = bool(names.USUAL.match(heading.title))
    larger = body.is_smaller_than(heading.face)
    stands_out = heading.face.font != body.face.font or heading.capitals or larger
    reads_as_sentence = heading.title[-1] in ".,;:-" or heading.title[0].islower()
    if not stands_out and (
        heading.face != body.face or not lines_under or (reads_as_sentence and not usual)
    ):
        return 0
    looks = 0.5 + stands_out + larger + heading.capitals / 2 + heading.set_apart
    if heading.run_in or not (heading.set_apart or usual):
        looks /= 2
    return (looks + 2 * usual) * (1 + min(1, lines_under / FULL_SECTION) * 3) / 4
