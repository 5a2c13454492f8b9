"""Walks a tree once, into blocks of text and the regions that hold them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from collection.extraction.html import tags

# A table with more than this in one cell arranges the page; it does not hold data.
MAX_CELL_BLOCKS = 4
MAX_CELL_CHARS = 500
MAX_LIST_INDENT = 8

_STRUCTURES = tags.LISTS | tags.CELLS | {"li", "pre", "tr"}
_BREAK = "\0"  # the parser lets no NUL through, so it can stand for <br>


# Never changed, yet not frozen: a page makes hundreds, and frozen ones are far slower to build.
@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item, table row or piece of code."""

    text: str
    linked: int  # characters inside links
    tag: str
    bullet: str  # with its indentation; only the first block of a list item has one

    @property
    def is_heading(self) -> bool:
        return self.tag in tags.HEADINGS

    @property
    def link_share(self) -> float:
        return self.linked / len(self.text)


@dataclass(slots=True, eq=False)
class Region:
    """An element, as the blocks from `start` up to `end`."""

    start: int
    end: int
    tag: str
    node: LexborNode

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def holds(self, other: Region) -> bool:
        return self.start <= other.start and other.end <= self.end


class Segments(NamedTuple):
    blocks: list[Block]
    regions: list[Region]  # children before their parents


type Skips = Mapping[str, Callable[[LexborNode], bool]]


def segment(root: LexborNode, skips: Skips | None = None) -> Segments:
    """The text under `root`. `skips` holds, by tag, a test for elements not worth entering."""
    walk = _Walk()
    walk.run(root, skips or {})
    return Segments(walk.blocks, walk.regions)


_Leave = Callable[[LexborNode, str, int], None]


class _Walk:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.regions: list[Region] = []
        self._parts: list[str] = []  # the text of the block being read
        self._wrappers: list[tuple[LexborNode, str, int]] = []  # inline elements that began it
        self._linked = 0
        self._links_open = 0
        self._in_code = False
        self._bullet = ""
        self._block_tags = ["body"]
        self._next_numbers: list[int | None] = []  # for each open list; None if it has bullets
        self._cell_starts: list[list[int]] = [[]]  # for each open table row

    def run(self, root: LexborNode, skips: Skips) -> None:
        # A loop with its own stack, since sloppy pages nest deeper than Python may recurse.
        parts, blocks = self._parts, self.blocks
        stack: list[tuple[LexborNode, str, int, _Leave | None]] = []
        node: LexborNode | None = root
        while node is not None or stack:
            if node is None:
                node, tag, start, leave = stack.pop()
                if leave:
                    leave(node, tag, start)
            elif (text := node.text_content) is not None:
                if parts or not text.isspace() or self._in_code:
                    parts.append(text)
                    if self._links_open:
                        self._linked += len(text.strip())
            elif (child := node.first_child) is None:
                self._pass_empty(node.tag or "")
            elif (tag := node.tag or "") not in tags.NOT_TEXT and not (
                tag in skips and skips[tag](node)
            ):
                leave = self._enter(node, tag)
                stack.append((node, tag, len(blocks), leave))
                node = child
                continue
            node = node.next if stack else None
        self._end_block()

    def _pass_empty(self, tag: str) -> None:
        if tag == "br":
            self._parts.append(_BREAK)
        elif self._in_code:
            if tag == "div":
                self._parts.append(_BREAK)
        elif tag in tags.CELLS:
            self._cell_starts[-1].append(len(self.blocks))
        elif self._parts and tag in tags.BLOCKS:
            self._end_block()

    def _enter(self, node: LexborNode, tag: str) -> _Leave | None:
        """Opens an element, and returns what closes it."""
        if self._in_code:
            return self._leave_code_line if tag in tags.BLOCKS else None
        if tag in tags.BLOCKS:
            if self._parts:
                self._end_block()
            self._block_tags.append(tag)
            return self._enter_structure(node, tag) if tag in _STRUCTURES else self._leave_block
        if tag == "a" and node.attrs.get("href") is not None:
            self._links_open += 1
            return self._leave_link
        return None if self._parts else self._leave_wrapper

    def _enter_structure(self, node: LexborNode, tag: str) -> _Leave:
        if tag == "li":
            self._bullet = self._next_bullet()
            return self._leave_item
        if tag in tags.LISTS:
            self._next_numbers.append(_first_number(node) if tag == "ol" else None)
            return self._leave_list
        if tag == "tr":
            self._cell_starts.append([])
            return self._leave_row
        if tag in tags.CELLS:
            self._cell_starts[-1].append(len(self.blocks))
        self._in_code = tag == "pre"
        return self._leave_block

    def _next_bullet(self) -> str:
        numbers = self._next_numbers
        indent = "  " * min(len(numbers) - 1, MAX_LIST_INDENT)
        if not numbers or (number := numbers[-1]) is None:
            return f"{indent}- "
        numbers[-1] = number + 1
        return f"{indent}{number}. "

    def _leave_block(self, node: LexborNode, tag: str, start: int) -> None:
        if self._parts:
            self._end_block()
        self._in_code = False
        self._block_tags.pop()
        if (end := len(self.blocks)) > start:
            self.regions.append(Region(start, end, tag, node))

    def _leave_item(self, node: LexborNode, tag: str, start: int) -> None:
        self._leave_block(node, tag, start)
        self._bullet = ""

    def _leave_list(self, node: LexborNode, tag: str, start: int) -> None:
        self._leave_block(node, tag, start)
        self._next_numbers.pop()

    def _leave_row(self, node: LexborNode, tag: str, start: int) -> None:
        edges = [*self._cell_starts.pop(), len(self.blocks)]
        if len(edges) > 2 and all(b - a <= MAX_CELL_BLOCKS for a, b in pairwise(edges)):
            row = _data_row([self.blocks[a:b] for a, b in pairwise(edges)])
            if row:
                self.blocks[start:] = [row]
                while self.regions and self.regions[-1].start >= start:
                    self.regions.pop()
        self._leave_block(node, tag, start)

    def _leave_code_line(self, node: LexborNode, tag: str, start: int) -> None:
        if tag not in tags.CELLS and self._parts and not self._parts[-1].endswith(("\n", _BREAK)):
            self._parts.append(_BREAK)

    def _leave_link(self, node: LexborNode, tag: str, start: int) -> None:
        self._links_open -= 1

    def _leave_wrapper(self, node: LexborNode, tag: str, start: int) -> None:
        """An inline element is a region only if it holds whole blocks."""
        if len(self.blocks) > start:
            self.regions.append(Region(start, len(self.blocks), tag, node))
        elif self._parts:
            self._wrappers.append((node, tag, len(self._parts)))

    def _end_block(self) -> None:
        parts = self._parts
        if text := _code(parts) if self._in_code else _prose(parts):
            linked = self._linked and min(self._linked, len(text))
            self.blocks.append(Block(text, linked, self._block_tags[-1], self._bullet))
            self._bullet = ""
            if self._wrappers:
                index = len(self.blocks) - 1
                while parts[-1].isspace():
                    parts.pop()
                for node, tag, end in self._wrappers:
                    if end >= len(parts):
                        self.regions.append(Region(index, index + 1, tag, node))
        parts.clear()
        self._wrappers.clear()
        self._linked = 0


def _prose(parts: list[str]) -> str:
    text = "".join(parts).strip()
    if not text.isprintable() or "  " in text:  # most text needs no folding, which is slow
        text = " ".join(text.split())
    if _BREAK not in text:
        return text
    lines = "\n".join(line.strip() for line in text.split(_BREAK))
    return "\n\n".join(filter(None, (paragraph.strip() for paragraph in lines.split("\n\n"))))


def _code(parts: list[str]) -> str:
    return "".join(parts).replace(_BREAK, "\n").replace("\xa0", " ").lstrip("\n").rstrip()


def _first_number(ordered_list: LexborNode) -> int:
    start = ordered_list.attrs.get("start") or ""
    return int(start) if start.isdecimal() and len(start) < 10 else 1


def _data_row(cells: list[list[Block]]) -> Block | None:
    """The cells as one line, unless they hold more than data does."""
    blocks = [block for cell in cells for block in cell]
    if not blocks or any(block.tag in ("pre", "tr", "h1") for block in blocks):
        return None
    texts = [" ".join(block.text for block in cell).replace("\n", " ") for cell in cells]
    if max(map(len, texts)) > MAX_CELL_CHARS:
        return None
    text = " | ".join(texts).strip() if len(blocks) > 1 else " ".join(texts).strip()
    return Block(text, sum(block.linked for block in blocks), "tr", "")
