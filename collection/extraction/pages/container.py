"""Chooses the element that holds the article."""

from collections.abc import Iterator

from collection.extraction.html.blocks import Block, Region
from collection.extraction.pages.features import Feature
from collection.extraction.pages.scan import Scan, Totals

BLOCK_COST = 10  # in characters, so that a run of labels counts against its container
SENTENCE_CHARS = 60  # links in a paragraph with this much other text are citations, not a menu
BODY_BONUS = 1.3  # for an element named as an article's body
LEAD_BONUS = 1.3  # for holding the text that the page describes itself by
HALVING_DISTANCE = 10_000  # prose between the headline and a region that halves its score
WIDER_DISCOUNT = 0.92  # a wider region must add more than a few stray lines
TRUST_WITHIN = {Feature.DOUBTFUL: 0.6, Feature.BOILERPLATE: 0.25, Feature.FOREIGN: 0.005}


def choose_container(scan: Scan) -> Region:
    prose = scan.prose_outside(scan.boilerplate())
    best, best_score = scan.post or scan.regions[-1], 0.0
    trusts = _trusts(scan)
    for region, feature, worth in zip(scan.regions, scan.features, _worths(scan), strict=True):
        if worth * BODY_BONUS * LEAD_BONUS <= best_score:
            continue
        score = worth * trusts[region] * _placement(scan, region, prose)
        if feature is Feature.BODY:
            score *= BODY_BONUS
        if score * (WIDER_DISCOUNT if region.holds(best) else 1) > best_score:
            best, best_score = region, score
    return best


def _worth(block: Block) -> int:
    unlinked = len(block.text) - block.linked
    cites = block.tag == "p" and unlinked > SENTENCE_CHARS
    return unlinked - BLOCK_COST - (0 if cites else block.linked)


def _worths(scan: Scan) -> Iterator[int]:
    """For each region, the worth of its blocks, but for the boilerplate inside it."""
    totals = Totals(map(_worth, scan.blocks))
    finished: list[tuple[int, int]] = []  # a region's start, and the worth it keeps from its parent
    for region in scan.regions:
        withheld = 0
        while finished and finished[-1][0] >= region.start:
            withheld += finished.pop()[1]
        total = totals.of(region)
        yield total - withheld
        finished.append((region.start, total if region in scan.marked else withheld))


def _trusts(scan: Scan) -> dict[Region, float]:
    """For each region, how far the worst name on it or around it lets it be the article."""
    trusts = {}
    around = [(0, 1.0)]  # where each of the marked regions around this one starts, and its trust
    for region in reversed(scan.regions):
        while around[-1][0] > region.start:
            around.pop()
        if region in scan.marked:
            around.append((region.start, min(around[-1][1], TRUST_WITHIN[scan.marked[region]])))
        trusts[region] = around[-1][1]
    return trusts


def _placement(scan: Scan, region: Region, prose: Totals) -> float:
    """An article holds its lead, and follows closely on its headline."""
    factor = LEAD_BONUS if any(lead in region.span for lead in scan.leads) else 1.0
    if scan.headline is None:
        return factor
    if region.end <= scan.headline:
        return factor / 2
    distance = max(prose.between(scan.headline, region.start), 0)
    return factor / (1 + distance / HALVING_DISTANCE)
