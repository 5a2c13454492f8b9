"""The lines around the headline, where pages say who wrote an article and when."""

import re
from collections.abc import Iterator

from collection.extraction.pages.blocks import Region
from collection.extraction.pages.scan import Scan

LINES_BELOW = 10
LINES_ABOVE = 6
MAX_LINE_CHARS = 160

_DATELINE = re.compile(r"(.{4,35}\d{4})\)?(?: \(\w+\))? [–—-] ")


def byline_lines(scan: Scan) -> Iterator[str]:
    """The short blocks near the headline, likeliest first."""
    if scan.headline is not None:
        yield scan.blocks[scan.headline].text.partition("\n")[2][:MAX_LINE_CHARS]
    for index in _neighbourhood(scan):
        block = scan.blocks[index]
        if len(block.text) <= MAX_LINE_CHARS:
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


def _neighbourhood(scan: Scan) -> list[int]:
    if (headline := scan.headline) is None:
        return []
    near = range(max(headline - LINES_ABOVE, 0), min(headline + LINES_BELOW + 1, len(scan.blocks)))
    return sorted(
        (index for index in near if index != headline),
        key=lambda index: index - headline if index > headline else 2.5 * (headline - index),
    )
