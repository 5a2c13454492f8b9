"""Finds what stands inside the article's container without being part of the article."""

from collections.abc import Iterator

from collection.extraction.html.blocks import Block, Region
from collection.extraction.pages.phrases import is_notice
from collection.extraction.pages.scan import Scan, Totals

VERBATIM = ("pre", "tr")  # code and data repeat themselves, and may say anything
MAX_LINK_SHARE = 0.7
MIN_REPEAT_CHARS = 80  # shorter lines recur by right
MIN_INTRODUCTION_CHARS = 25
MAX_BOX_BLOCKS = 11
MAX_BOX_SHARE = 0.2  # of the container's prose
MAX_BOXES_SHARE = 0.6  # beyond this, the boxes are the article
MAX_CAPTION_CHARS = 200
MAX_TEASER_CHARS = 150
MAX_SIGNUP_CHARS = 1000
MIN_CARDS = 3
MAX_CARD_CHARS = 500
MAX_CARDS_SHARE = 0.4  # beyond this, the cards are the article

_FORMS = "form, input[type=email]"


def without_boilerplate(scan: Scan, container: Region, kept: list[int], prose: Totals) -> list[int]:
    blocks = scan.blocks
    boilerplate = {
        *_boxes(scan, container, prose),
        *_teaser_cards(scan, container, prose),
        *_repeats(blocks, kept),
    }
    if not _is_link_post(scan, container, kept):
        boilerplate.update(_stray_links(scan, kept))
    return [
        index
        for index in kept
        if index not in boilerplate
        and (blocks[index].tag in VERBATIM or not is_notice(blocks[index].text))
    ]


def _boxes(scan: Scan, container: Region, prose: Totals) -> set[int]:
    limit = MAX_BOX_SHARE * prose.of(container)
    has_forms = container.node.css_first(_FORMS) is not None
    boxed: set[int] = set()
    for region in reversed(scan.within(container)):  # parents first, which settles their children
        if (
            region.tag in ("div", "section")
            and region.end - region.start <= MAX_BOX_BLOCKS
            and region.start not in boxed
            and prose.of(region) < limit
            and _is_box(region, scan.blocks[region.start : region.end], has_forms)
        ):
            boxed.update(region.span)
    boxed_prose = sum(prose.between(index, index + 1) for index in boxed)
    return boxed if boxed_prose <= MAX_BOXES_SHARE * prose.of(container) else set()


def _is_box(region: Region, blocks: list[Block], has_forms: bool) -> bool:
    """A picture with its caption, a teaser or a sign-up form."""
    chars = sum(len(block.text) for block in blocks)
    if chars > MAX_SIGNUP_CHARS or any(block.tag in VERBATIM for block in blocks):
        return False
    lines = [block for block in blocks if not block.is_heading]
    if chars < MAX_TEASER_CHARS and len(blocks) > 1 and any(b.link_share > 0.9 for b in lines):
        return True
    may_be_caption = chars < MAX_CAPTION_CHARS and len(lines) == len(blocks) <= 2
    if may_be_caption and region.node.css_first("img"):
        return True
    return has_forms and region.node.css_first(_FORMS) is not None


def _teaser_cards(scan: Scan, container: Region, prose: Totals) -> Iterator[int]:
    """Runs of siblings that each hold a linked title and a few lines."""
    runs: dict[int, list[Region]] = {}
    for region in scan.within(container):
        if (
            1 < region.end - region.start <= MAX_BOX_BLOCKS
            and region.tag not in ("p", "tr", "ul", "ol")
            and prose.of(region) < MAX_CARD_CHARS
            and any(map(_is_linked_title, scan.blocks[region.start : region.end][:3]))
        ):
            runs.setdefault((region.node.parent or region.node).mem_id, []).append(region)
    limit = MAX_CARDS_SHARE * prose.of(container)
    for cards in runs.values():
        if len(cards) >= MIN_CARDS and sum(map(prose.of, cards)) < limit:
            yield from (index for card in cards for index in card.span)


def _is_linked_title(block: Block) -> bool:
    return block.is_heading and block.link_share > 0.9


def _repeats(blocks: list[Block], kept: list[int]) -> Iterator[int]:
    """Pages often hold one copy of a passage for phones, and another for wide screens."""
    seen = set()
    for index in kept:
        block = blocks[index]
        if len(block.text) > MIN_REPEAT_CHARS and block.tag not in VERBATIM:
            if block.text in seen:
                yield index
            seen.add(block.text)


def _is_link_post(scan: Scan, container: Region, kept: list[int]) -> bool:
    if container is not scan.post or container.tag != "article":
        return False
    blocks = [scan.blocks[index] for index in kept]
    return 2 * sum(block.linked for block in blocks) > sum(len(block.text) for block in blocks)


def _stray_links(scan: Scan, kept: list[int]) -> Iterator[int]:
    """Blocks that are only a link, but for linked headings and lists that the text introduces."""
    blocks = scan.blocks
    introduced = set()
    for index in kept:
        block = blocks[index]
        if block.bullet and (index - 1 in introduced or _introduces(blocks[index - 1])):
            introduced.add(index)
        elif block.link_share > MAX_LINK_SHARE and block.tag not in VERBATIM:
            heads_prose = block.is_heading and any(scan.prose[index + 1 : index + 2])
            if not heads_prose:
                yield index


def _introduces(block: Block) -> bool:
    text = block.text
    return text.endswith(":") and len(text) > MIN_INTRODUCTION_CHARS and not is_notice(text)
