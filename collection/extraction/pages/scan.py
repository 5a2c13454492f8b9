"""A page's blocks, with all the evidence on which of them are the article."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from collection.extraction.pages.blocks import Block, Outline, Region
from collection.extraction.pages.hints import Hint, hint_of
from collection.extraction.pages.landmarks import find_headline, find_leads

MIN_PROSE_CHARS = 30  # outside links; less is a label
# A region with more than this share of the page's prose is not boilerplate, whatever its name.
MAX_PROSE_SHARE = {Hint.DOUBTFUL: 0.15, Hint.BOILERPLATE: 0.9}


class Totals:
    """Sums a number per block over any range of blocks, in constant time."""

    def __init__(self, values: Iterable[int]) -> None:
        self._before = [0, *accumulate(values)]
        self.whole = self._before[-1]

    def between(self, start: int, end: int) -> int:
        return self._before[end] - self._before[start]

    def of(self, region: Region) -> int:
        return self._before[region.end] - self._before[region.start]


@dataclass(frozen=True, slots=True)
class Scan:
    blocks: list[Block]
    regions: list[Region]  # children before their parents
    hints: list[Hint]  # for each region
    prose: list[int]  # for each block
    headline: int | None
    leads: list[int]

    def boilerplate(self, sparing: Region | None = None) -> list[bool]:
        """For each block, whether a region marks it. Regions around `sparing` do not count."""
        marked = (
            region
            for region, hint in zip(self.regions, self.hints, strict=True)
            if hint > Hint.BODY and not (sparing and region.holds(sparing))
        )
        return covered(len(self.blocks), marked)

    def prose_outside(self, mask: Sequence[bool]) -> Totals:
        return _totals_outside(self.prose, mask)


def scan(outline: Outline, titles: Sequence[str], descriptions: Sequence[str]) -> Scan:
    blocks, regions = outline
    unlinked = (len(block.text) - block.linked for block in blocks)
    prose = [chars if chars >= MIN_PROSE_CHARS else 0 for chars in unlinked]
    headline = find_headline(blocks, titles)
    hints = _credible_hints(regions, prose, headline)
    return Scan(blocks, regions, hints, prose, headline, find_leads(blocks, descriptions))


def covered(block_count: int, regions: Iterable[Region]) -> list[bool]:
    edges = [0] * (block_count + 1)
    for region in regions:
        edges[region.start] += 1
        edges[region.end] -= 1
    return [depth > 0 for depth in accumulate(edges[:-1])]


def _credible_hints(regions: list[Region], prose: list[int], headline: int | None) -> list[Hint]:
    """Each region's hint, unless the region holds too much of the page for it to be true."""
    hints = [hint_of(region) for region in regions]
    everything = Totals(prose)
    foreign = []
    for index, region in enumerate(regions):
        if hints[index] is Hint.FOREIGN:
            holds_headline = headline is not None and headline in region.span
            if holds_headline or everything.of(region) == everything.whole:
                hints[index] = Hint.BOILERPLATE
            else:
                foreign.append(region)
    totals = _totals_outside(prose, covered(len(prose), foreign))
    for index, region in enumerate(regions):
        limit = MAX_PROSE_SHARE.get(hints[index])
        if limit and totals.of(region) > limit * totals.whole:
            hints[index] = Hint.NONE
    return hints


def _totals_outside(prose: list[int], mask: Sequence[bool]) -> Totals:
    return Totals(0 if masked else chars for chars, masked in zip(prose, mask, strict=True))
