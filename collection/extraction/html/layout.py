"""Sets blocks as plain text."""

from collections.abc import Iterable

from collection.extraction.html.blocks import Block


def lay_out(blocks: Iterable[Block]) -> str:
    """A blank line between paragraphs; list items and table rows on consecutive lines."""
    pieces: list[str] = []
    previous_run = ""
    for block in blocks:
        run = "list" if block.bullet else "table" if block.tag == "tr" else ""
        pieces += "\n" if run and run == previous_run else "\n\n", block.bullet, block.text
        previous_run = run
    return "".join(pieces[1:])
