"""A page's blocks, with all the evidence on which of them are the article."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter, mul, not_

from collection.extraction.html.blocks import Block, Region, Segments
from collection.extraction.pages.features import BOILERPLATE_FEATURES, Feature, feature_of

MIN_PROSE_CHARS = 30  # outside links; less is a label
# A region with more than this share of the page's prose is not boilerplate, whatever its name.
MAX_PROSE_SHARE = {Feature.DOUBTFUL: 0.15, Feature.BOILERPLATE: 0.9}

_CONTAINERS = {"article", "body", "div", "main", "section", "td"}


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
    features: list[Feature]  # for each region
    marked: dict[Region, Feature]  # the regions whose features speak against them
    prose: list[int]  # for each block
    headline: int | None
    leads: list[int]
    post: Region | None  # the <article> or <main> around the headline

    def boilerplate(self, sparing: Region | None = None) -> list[bool]:
        """For each block, whether a region marks it. Regions around `sparing` do not count."""
        marked = (region for region in self.marked if not (sparing and region.holds(sparing)))
        return covered(len(self.blocks), marked)

    def within(self, container: Region) -> list[Region]:
        start, end = container.start, container.end
        return [region for region in self.regions if start <= region.start and region.end <= end]

    def prose_outside(self, mask: Sequence[bool]) -> Totals:
        return _totals_outside(self.prose, mask)


def scan(segments: Segments, headline: int | None, leads: list[int]) -> Scan:
    blocks, regions = segments
    unlinked = (len(block.text) - block.linked for block in blocks)
    prose = [chars if chars >= MIN_PROSE_CHARS else 0 for chars in unlinked]
    # Most regions are one plain paragraph or list item, which no later step needs as a region.
    features = {
        region: feature
        for region in regions
        if (feature := feature_of(region))
        or region.end - region.start > 1
        or region.tag in _CONTAINERS
    }
    post = _post_around(headline, features)
    marked = {
        region: feature for region, feature in features.items() if feature in BOILERPLATE_FEATURES
    }
    _reconsider_foreign(marked, prose, headline, post)
    _doubt_the_largest(marked, prose)
    features |= marked
    marked = {region: feature for region, feature in marked.items() if feature}
    return Scan(
        blocks, list(features), list(features.values()), marked, prose, headline, leads, post
    )


def covered(block_count: int, regions: Iterable[Region]) -> list[bool]:
    mask: list[bool] = []
    for region in sorted(regions, key=attrgetter("start")):
        mask += [False] * (region.start - len(mask))
        mask += [True] * (region.end - len(mask))
    return mask + [False] * (block_count - len(mask))


def _post_around(headline: int | None, regions: Iterable[Region]) -> Region | None:
    if headline is None:
        return None
    posts = (region for region in regions if region.tag in ("article", "main"))
    return next((post for post in posts if post.start <= headline < post.end - 1), None)


def _reconsider_foreign(
    features: dict[Region, Feature], prose: list[int], headline: int | None, post: Region | None
) -> None:
    """Boilerplate outside the post is foreign however long; the page's own subject is not."""
    totals = Totals(prose)
    for region, feature in features.items():
        if post and (region.end <= post.start or post.end <= region.start):
            features[region] = Feature.FOREIGN
        elif feature is Feature.FOREIGN and (
            totals.of(region) == totals.whole or (headline is not None and headline in region.span)
        ):
            features[region] = Feature.BOILERPLATE


def _doubt_the_largest(features: dict[Region, Feature], prose: list[int]) -> None:
    """Drops the feature of a region that holds too much of the page for it to be true."""
    foreign = (region for region, feature in features.items() if feature is Feature.FOREIGN)
    totals = _totals_outside(prose, covered(len(prose), foreign))
    doubted = {r: _siblings_key(r) for r, f in features.items() if f in MAX_PROSE_SHARE}
    shares: Counter[Hashable] = Counter()
    for region, key in doubted.items():
        shares[key] += totals.of(region)
    for region, key in doubted.items():
        if shares[key] > MAX_PROSE_SHARE[features[region]] * totals.whole:
            features[region] = Feature.NONE


def _siblings_key(region: Region) -> Hashable:
    """What the sections of an article in slides or panels have in common."""
    parent, names = region.node.parent, (region.node.attrs.get("class") or "").split()
    return (parent.mem_id, names[0]) if parent and names else region


def _totals_outside(prose: list[int], mask: Sequence[bool]) -> Totals:
    return Totals(map(mul, prose, map(not_, mask), strict=True))
