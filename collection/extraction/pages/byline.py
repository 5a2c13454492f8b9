"""The lines around the headline, where pages say who wrote an article and when."""

import re
from collections.abc import Iterator

from collection.extraction.html.blocks import Block, Region
from collection.extraction.pages.scan import Scan

LINES_BELOW = 10
LINES_ABOVE = 6
MAX_LINE_CHARS = 160
MAX_LINKED_BYLINE_CHARS = 50

_DATELINE = re.compile(r"(.{4,35}\d{4})(?:\)?(?: \(\w+\))? [–—-] |\) (?=[A-Z]))")
# Steps from the headline, likeliest first: a byline is more often below it than above.
_STEPS = sorted(
    (step for step in range(-LINES_ABOVE, LINES_BELOW + 1) if step),
    key=lambda step: step if step > 0 else -2.5 * step,
)


def byline_lines(scan: Scan) -> Iterator[str]:
    """The short blocks near the headline, likeliest first."""
    if scan.headline is not None:
        yield scan.blocks[scan.headline].text.partition("\n")[2][:MAX_LINE_CHARS]
    for index in _neighbourhood(scan):
        block = scan.blocks[index]
        if len(block.text) <= MAX_LINE_CHARS and not _is_teaser(block):
            yield block.text


def datelines(scan: Scan) -> Iterator[str]:
    """How reports open, as in "HULL, 2 May 2024 – The mill...", without the report."""
    for index in _neighbourhood(scan):
        if scan.prose[index] and (dateline := _DATELINE.match(scan.blocks[index].text)):
            yield dateline[1]


def byline_regions(scan: Scan) -> list[Region]:
    """The small regions near the headline, likeliest first."""
    rank = {index: place for place, index in enumerate(_neighbourhood(scan))}
    near = (r for r in scan.regions if r.start in rank and r.end - r.start <= 3)
    return sorted(near, key=lambda region: rank[region.start])


def _is_teaser(block: Block) -> bool:
    """Another article's title, which may bring its own date and author along."""
    return len(block.text) > MAX_LINKED_BYLINE_CHARS and block.link_share > 0.9


def _neighbourhood(scan: Scan) -> list[int]:
    if (headline := scan.headline) is None:
        return []
    return [headline + step for step in _STEPS if 0 <= headline + step < len(scan.blocks)]
