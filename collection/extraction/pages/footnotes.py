"""Finds the footnotes that an article's text refers to, wherever the page keeps them."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from collection.extraction.html import tags
from collection.extraction.html.blocks import segment
from collection.extraction.html.superscripts import Marker

MAX_NOTES = 500
MAX_NOTE_CHARS = 2_000  # a longer target is a section, not a note

_LISTED_NOTES = "[class*=footnote] li, [id*=footnote] li, [role=doc-endnotes] li"
_INLINE_LEVELS = 3


def missing_notes(tree: LexborHTMLParser, markers: Sequence[Marker], text: str) -> Iterator[str]:
    """Each note whose marker is in the text while it is not, as "[1] The note"."""
    wanted = [m for m in dict.fromkeys(markers[:MAX_NOTES]) if f"[{m.label}]" in text]
    if not wanted:
        return
    by_id = {n.id or n.attrs.get("name"): n for n in tree.css("[id], a[name]")}
    listed = {n.mem_id: n for n in tree.css(_LISTED_NOTES)}  # one may match several ways
    by_label = {str(number): n for number, n in enumerate(listed.values(), start=1)}
    by_label |= {n.text().strip("[] "): n for n in tree.css("sup:first-child") if _opens_line(n)}
    found = set()
    for label, target in sorted(wanted, key=lambda marker: marker.label.zfill(3)):
        if node := by_id.get(unquote(target)) or by_label.get(label):
            lines = [line.removeprefix(f"[{label}]").strip() for line in _lines(node)]
            note = " ".join(filter(None, lines))
            if note not in found and 0 < len(note) <= MAX_NOTE_CHARS and lines[-1] not in text:
                found.add(note)
                yield f"[{label}] {note}"


def _opens_line(node: LexborNode) -> bool:
    return node.prev is None or not (node.prev.text() or "").strip()


def _lines(target: LexborNode) -> list[str]:
    """The blocks of the element that is the target, or that holds it."""
    for _ in range(_INLINE_LEVELS):
        if target.tag not in tags.BLOCKS and target.parent:
            target = target.parent
    return [] if target.tag in tags.HEADINGS else [block.text for block in segment(target).blocks]
