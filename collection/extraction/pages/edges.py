"""Settles where the article starts and ends, which its container tells only roughly."""

import re
from collections.abc import Sequence

from collection.extraction.html.blocks import Block, Region
from collection.extraction.pages.boilerplate import MAX_LINK_SHARE, VERBATIM
from collection.extraction.pages.phrases import is_closer, is_notice
from collection.extraction.pages.scan import Scan, Totals

MAX_SHARE_ABOVE_HEADLINE = 0.2
MAX_SHARE_BELOW_CLOSER = 0.4
MAX_PARAGRAPHS_BELOW_CLOSER = 1
FULL_PARAGRAPH_CHARS = 150
CORE_SHARE = 0.8  # what follows an inner element with this much of the prose is an appendage
STANDFIRST_REACH = 15  # blocks between the headline and the container
MIN_STANDFIRST_CHARS = 100
MAX_LABEL_CHARS = 50
MAX_POINTER_CHARS = 100  # around the link, in a line such as "More on this here"
MAX_TRAILING_LABELS = 12

_ARTICLE_PARTS = ("blockquote", "dl", "ol", "section", "table", "tbody", "ul")
_FORMULA = re.compile(r"^\$.*\$|\w ?[=^] ?[\w(√]")
_SENTENCE_ENDS = tuple('.!?。！？…"”»)')


def extent(scan: Scan, container: Region, prose: Totals) -> range:
    """The container's blocks, from after the headline up to the appendages."""
    start, headline = container.start, scan.headline
    if headline is not None and headline in container.span:
        above = prose.between(start, headline)
        if above < MAX_SHARE_ABOVE_HEADLINE * prose.of(container):
            start = headline + 1
    end = _end_of_core(scan, container, prose)
    return range(start, _first_closer(scan, range(start, end), prose))


def _end_of_core(scan: Scan, container: Region, prose: Totals) -> int:
    """Where the element with most of the prose ends, unless more of its kind follow it."""
    enough = CORE_SHARE * prose.of(container)
    inner = scan.within(container)
    for core in inner:
        if prose.of(core) >= enough > 0 and len(core.span) > 2 and core.tag not in _ARTICLE_PARTS:
            later = (region for region in inner if region.start >= core.end and prose.of(region))
            continues = any(_kind(region) == _kind(core) for region in later)
            return container.end if continues else core.end
    return container.end


def _kind(region: Region) -> tuple[str, str | None]:
    return region.tag, region.node.attributes.get("class")


def _first_closer(scan: Scan, span: range, prose: Totals) -> int:
    """With several full paragraphs below it, such a heading belongs to a box in mid-article."""
    limit = MAX_SHARE_BELOW_CLOSER * prose.between(span.start, span.stop)
    end, paragraphs = span.stop, 0
    for index in reversed(span):
        block = scan.blocks[index]
        paragraphs += block.tag == "p" and prose.between(index, index + 1) >= FULL_PARAGRAPH_CHARS
        if paragraphs > MAX_PARAGRAPHS_BELOW_CLOSER or prose.between(index, span.stop) >= limit:
            break
        if not block.bullet and is_closer(block.text):
            end = index
    return end


def standfirst(scan: Scan, container: Region, boilerplate: Sequence[bool]) -> list[int]:
    """The summary that often stands between the headline and the body's container."""
    if scan.headline is None or container.start - scan.headline > STANDFIRST_REACH:
        return []
    seen = {block.text for block in scan.blocks[container.start : container.start + 5]}
    found = []
    for index in range(scan.headline + 1, container.start):
        block = scan.blocks[index]
        is_prose = scan.prose[index] >= MIN_STANDFIRST_CHARS and not boilerplate[index]
        is_new = block.text not in seen and block.link_share <= MAX_LINK_SHARE
        if (is_prose or index in scan.leads) and is_new and not is_notice(block.text):
            found.append(index)
            seen.add(block.text)
    return found


def trimmed(blocks: list[Block], kept: list[int]) -> list[int]:
    """Without the labels at either end, or those left over links that were dropped."""
    held = set(kept)
    kept = [index for index in kept if not _is_orphan(blocks, index, held)]
    start, end = 0, len(kept)
    while end > max(len(kept) - MAX_TRAILING_LABELS, 1) and _trails(blocks[kept[end - 1]]):
        end -= 1
    while start < end - 1 and _precedes(blocks[kept[start]]):
        start += 1
    return kept[start:end]


def _is_orphan(blocks: list[Block], index: int, held: set[int]) -> bool:
    if index + 1 in held or index + 1 == len(blocks) or blocks[index + 1].link_share < 0.5:
        return False
    block = blocks[index]
    if block.is_heading:
        return index + 2 not in held
    return len(block.text) < MAX_LABEL_CHARS and block.text.endswith(":")


def _is_label(block: Block) -> bool:
    is_short = len(block.text) < MAX_LABEL_CHARS
    return is_short and not block.text.endswith(_SENTENCE_ENDS) and not _FORMULA.search(block.text)


def _precedes(block: Block) -> bool:
    is_structure = block.is_heading or block.tag in VERBATIM or block.bullet
    return not is_structure and _is_label(block) and not block.text.endswith((":", ","))


def _trails(block: Block) -> bool:
    if block.bullet or block.tag in VERBATIM:
        return False
    is_pointer = block.link_share > 0.3 and len(block.text) - block.linked < MAX_POINTER_CHARS
    return block.is_heading or is_pointer or _is_label(block)
