"""Finds the headline and the lead among a page's blocks, from what is declared about the page."""

from collections.abc import Sequence

from collection.extraction.html import tags
from collection.extraction.html.blocks import Block
from collection.extraction.pages.words import folded, squeezed

MIN_TITLE_SHARE = 0.3  # of a declared title, which often carries the site's name too
H1_BONUS = 0.45  # an <h1> beats a poor match elsewhere, but not a good one
PLAIN_HEADLINE_CHARS = range(16, 200)  # when it is not marked as a heading
LEAD_OPENING_CHARS = 60
MAX_LEADS = 5


def find_headline(
    blocks: Sequence[Block], titles: Sequence[str], site_names: set[str]
) -> int | None:
    """The index of the block that best repeats one of the titles."""
    wanted = {folded(title) for title in titles} - {""}
    everything = " ".join(titles).casefold()
    best, best_score = None, 0.0
    for index, block in enumerate(blocks):
        if block.tag in tags.HEADINGS or _may_repeat(block, everything):
            score = _headline_score(block, wanted)
            if score > best_score and squeezed(block.text) not in site_names:
                best, best_score = index, score
    return best


def _may_repeat(block: Block, titles: str) -> bool:
    """A cheap test that spares most blocks the full comparison."""
    return (
        len(block.text) in PLAIN_HEADLINE_CHARS
        and block.tag != "li"
        and block.text[:8].casefold() in titles
    )


def _headline_score(block: Block, titles: set[str]) -> float:
    text = folded(block.text)
    share = max((len(text) / len(title) for title in titles if text in title), default=0.0)
    score = share if share > MIN_TITLE_SHARE else 0.0
    if not block.is_heading:
        score /= 2
    if block.tag == "h1":
        score += H1_BONUS
    return score * 0.7 if block.linked else score  # logos and teasers are links


def find_leads(blocks: Sequence[Block], descriptions: Sequence[str]) -> list[int]:
    """The indexes of the blocks that open as one of the descriptions does."""
    openings = {text[:LEAD_OPENING_CHARS] for text in descriptions if len(text) > 50}
    found = {
        index
        for opening in openings
        for index, block in enumerate(blocks)
        if opening in block.text[:200]
    }
    return sorted(found)[:MAX_LEADS]
