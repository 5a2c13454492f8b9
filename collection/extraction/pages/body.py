"""Picks the article's blocks out of a page's."""

from collection.extraction.html.blocks import Block
from collection.extraction.pages.boilerplate import without_boilerplate
from collection.extraction.pages.container import choose_container
from collection.extraction.pages.edges import extent, standfirst, trimmed
from collection.extraction.pages.scan import Scan


def find_body(scan: Scan) -> list[Block]:
    if not scan.regions:
        return []
    container = choose_container(scan)
    boilerplate = scan.boilerplate(sparing=container)
    prose = scan.prose_outside(boilerplate)
    kept = [i for i in extent(scan, container, prose) if not boilerplate[i] and i != scan.headline]
    kept = standfirst(scan, container, boilerplate) + without_boilerplate(
        scan, container, kept, prose
    )
    return [scan.blocks[index] for index in trimmed(scan.blocks, kept)]
