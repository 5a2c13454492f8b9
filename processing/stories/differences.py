"""Finds where two texts part, in linear time: difflib's is quadratic."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from processing.stories.figures import changed_figures
from processing.text.fingerprint import SHINGLE, shingles

AGREEMENT = 6  # so many equal words in a row, and the texts are in step again
STOCK_PHRASE = 12  # so many words may be the same in two different passages
EDGE = 12  # so few words from an end, such as a byline's, still count as the end

type Words = list[str]
_Gap = tuple[slice, slice]


@dataclass(frozen=True, slots=True)
class Side:
    """What one text has at a place where the other has something else, or nothing."""

    words: Words
    new: int  # how many of them are its own, and not moved or merely rearranged


@dataclass(frozen=True, slots=True)
class Difference:
    sides: tuple[Side, Side]
    changed_figures: int
    is_at_edge: bool


def differences(one: Words, other: Words) -> list[Difference]:
    gaps = _bridged(_gaps(one, other))
    # What turns up in one of the other text's gaps was only moved.
    our_loose = _shingles_in(one[ours] for ours, _ in gaps)
    their_loose = _shingles_in(other[theirs] for _, theirs in gaps)
    return [
        Difference(
            (
                _side(one[ours], other[theirs], their_loose),
                _side(other[theirs], one[ours], our_loose),
            ),
            changed_figures(one[_widened(ours)], other[_widened(theirs)]),
            _is_at_edge(ours, one) and _is_at_edge(theirs, other),
        )
        for ours, theirs in gaps
    ]


def _gaps(one: Words, other: Words) -> Iterator[_Gap]:
    here = there = 0
    while True:
        end = min(len(one), len(other) + here - there)
        while here < end and one[here] == other[there]:
            here, there = here + 1, there + 1
        if (here, there) == (len(one), len(other)):
            return
        next_here, next_there = _next_agreement(one, here, other, there)
        yield slice(here, next_here), slice(there, next_there)
        here, there = next_here, next_there


def _bridged(gaps: Iterable[_Gap]) -> list[_Gap]:
    """Joins long gaps that only a stock phrase parts."""
    joined: list[_Gap] = []
    for gap in gaps:
        if joined and gap[0].start - joined[-1][0].stop <= STOCK_PHRASE:
            last = joined[-1]
            if all(any(side.stop - side.start > AGREEMENT for side in g) for g in (last, gap)):
                joined[-1] = slice(last[0].start, gap[0].stop), slice(last[1].start, gap[1].stop)
                continue
        joined.append(gap)
    return joined


def _next_agreement(one: Words, here: int, other: Words, there: int) -> tuple[int, int]:
    """Reads on in both texts until one of them reaches words that the other has passed."""
    our_places: dict[tuple[str, ...], int] = {}
    their_places: dict[tuple[str, ...], int] = {}
    while True:  # at the latest, both run out of words
        ours, theirs = tuple(one[here : here + AGREEMENT]), tuple(other[there : there + AGREEMENT])
        our_places.setdefault(ours, here)
        their_places.setdefault(theirs, there)
        if ours in their_places:
            return our_places[ours], their_places[ours]
        if theirs in our_places:
            return our_places[theirs], their_places[theirs]
        here, there = here + 1, there + 1


def _side(words: Words, counterpart: Words, loose: set[str]) -> Side:
    if len(words) < SHINGLE:
        return Side(words, len(words))
    starts = (start for start, shingle in enumerate(shingles(words, " ")) if shingle in loose)
    moved = {place for start in starts for place in range(start, start + SHINGLE)}
    own = (Counter(words) - Counter(counterpart)).total()
    return Side(words, min(own, len(words) - len(moved)))


def _shingles_in(runs: Iterable[Words]) -> set[str]:
    return set(chain.from_iterable(shingles(run, " ") for run in runs if len(run) >= SHINGLE))


def _widened(gap: slice) -> slice:
    return slice(max(0, gap.start - 1), gap.stop + 1)


def _is_at_edge(gap: slice, words: Words) -> bool:
    return bool(gap.start <= EDGE or gap.stop >= len(words) - EDGE)
