"""Settles where the article starts and ends, which its container tells only roughly."""

from collections.abc import Sequence

from collection.extraction.pages.blocks import Block, Region
from collection.extraction.pages.clutter import MAX_LINK_SHARE, VERBATIM
from collection.extraction.pages.phrases import is_closer, is_notice
from collection.extraction.pages.scan import Scan, Totals

MAX_SHARE_ABOVE_HEADLINE = 0.2
MAX_SHARE_BELOW_CLOSER = 0.3
CORE_SHARE = 0.8  # what follows an inner element with this much of the prose is an appendage
STANDFIRST_REACH = 15  # blocks between the headline and the container
MIN_STANDFIRST_CHARS = 100
MAX_LABEL_CHARS = 40
MAX_POINTER_CHARS = 100  # around the link, in a line such as "More on this here"
MAX_TRAILING_LABELS = 12

_PARTS_OF_AN_ARTICLE = ("blockquote", "dl", "ol", "section", "table", "tbody", "ul")
_SENTENCE_ENDS = tuple('.!?。！？…"”»)')


def extent(scan: Scan, container: Region, prose: Totals) -> range:
    """The container's blocks, from after the headline up to the appendages."""
    start, end, whole = container.start, container.end, prose.of(container)
    headline = scan.headline
    if headline is not None and headline in container.span:
        above = prose.between(start, headline)
        if above < MAX_SHARE_ABOVE_HEADLINE * whole:
            start = headline + 1
    for region in scan.regions:
        if (
            prose.of(region) >= CORE_SHARE * whole > 0
            and container.holds(region)
            and len(region.span) > 2
            and region.tag not in _PARTS_OF_AN_ARTICLE
        ):
            end = region.end
            break
    return range(start, _first_closer(scan, range(start, end), prose))


def _first_closer(scan: Scan, span: range, prose: Totals) -> int:
    limit = MAX_SHARE_BELOW_CLOSER * prose.between(span.start, span.stop)
    end = span.stop
    for index in reversed(span):
        if prose.between(index, span.stop) >= limit:
            break
        if not scan.blocks[index].bullet and is_closer(scan.blocks[index].text):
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
    return len(block.text) < 60 and block.text.endswith(":")


def _is_label(block: Block) -> bool:
    return len(block.text) < MAX_LABEL_CHARS and not block.text.endswith(_SENTENCE_ENDS)


def _precedes(block: Block) -> bool:
    is_structure = block.is_heading or block.tag in VERBATIM or block.bullet
    return not is_structure and _is_label(block) and not block.text.endswith((":", ","))


def _trails(block: Block) -> bool:
    if block.bullet or block.tag in VERBATIM:
        return False
    is_pointer = block.link_share > 0.3 and len(block.text) - block.linked < MAX_POINTER_CHARS
    return block.is_heading or is_pointer or _is_label(block)
