"""Walks a tree once, into blocks of text and the regions that hold them."""

from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from collection.extraction.pages.hints import Hint
from collection.extraction.pages.tree import BLOCK_TAGS

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NOT_TEXT = frozenset(
    [
        "-comment",
        "audio",
        "button",
        "canvas",
        "dialog",
        "iframe",
        "noembed",
        "noframes",
        "noscript",
        "object",
        "rp",
        "rt",
        "script",
        "select",
        "style",
        "svg",
        "template",
        "textarea",
        "title",
        "video",
        "annotation",
        "annotation-xml",
    ]
)
_BREAK = "\0"  # the parser lets no NUL through, so it can stand for <br>


class Block(NamedTuple):
    """A paragraph, heading, list item, table row or piece of code."""

    text: str
    linked: int  # characters inside links
    tag: str
    bullet: str  # with its indentation; only the first block of a list item has one


class Region(NamedTuple):
    """An element, as the blocks from `start` up to `end`."""

    start: int
    end: int
    tag: str
    hint: Hint


class Outline(NamedTuple):
    blocks: list[Block]
    regions: list[Region]  # children before their parents


def outline(root: LexborNode, judge: Callable[[LexborNode, str], Hint] | None = None) -> Outline:
    """The text under `root`. `judge` gives each element its hint, from the node and its tag."""
    walk = _Walk(judge)
    walk.run(root)
    return Outline(walk.blocks, walk.regions)


class _Walk:
    def __init__(self, judge: Callable[[LexborNode, str], Hint] | None) -> None:
        self.blocks: list[Block] = []
        self.regions: list[Region] = []
        self._judge = judge
        self._parts: list[str] = []
        self._linked = 0
        self._links_open = 0
        self._code_open = 0
        self._bullet = ""
        self._numbers: list[int | None] = []  # each open list's next number
        self._open: list[tuple[int, str, Hint]] = [(0, "body", Hint.NONE)]

    def run(self, root: LexborNode) -> None:
        # A loop with its own stack, since sloppy pages nest deeper than Python may recurse.
        parts = self._parts
        stack: list[tuple[LexborNode, Callable[[], None] | None]] = []
        node: LexborNode | None = root
        while node is not None or stack:
            if node is None:
                node, leave = stack.pop()
                if leave:
                    leave()
            elif (tag := node.tag or "") == "-text":
                text = node.text_content or ""
                if parts or self._code_open or not text.isspace():
                    parts.append(text)
                    if self._links_open:
                        self._linked += len(text.strip())
            elif tag in _NOT_TEXT:
                pass
            elif (child := node.first_child) is None:
                self._empty_element(tag)
            else:
                stack.append((node, self._enter(node, tag)))
                node = child
                continue
            node = node.next if stack else None
        self._end_block()

    def _empty_element(self, tag: str) -> None:
        if tag == "br":
            self._parts.append(_BREAK)
        elif tag in BLOCK_TAGS and not self._code_open:
            self._end_block()

    def _enter(self, node: LexborNode, tag: str) -> Callable[[], None] | None:
        """Opens an element, and returns what closes it."""
        if self._code_open:
            return self._end_code_line if tag in BLOCK_TAGS else None
        if tag == "a":
            self._links_open += 1
            return self._leave_link
        hint = self._judge(node, tag) if self._judge else Hint.NONE
        if tag in ("td", "th") and not node.css_first("p,br"):
            if self._parts:
                self._parts.append(" | ")
            return None
        if tag in BLOCK_TAGS or tag in ("td", "th") or (hint and not self._parts):
            self._enter_region(tag, hint)
            return self._leave_region
        return None

    def _leave_link(self) -> None:
        self._links_open -= 1

    def _end_code_line(self) -> None:
        if self._parts and not self._parts[-1].endswith(("\n", _BREAK)):
            self._parts.append(_BREAK)

    def _enter_region(self, tag: str, hint: Hint) -> None:
        if self._parts:
            self._end_block()
        self._open.append((len(self.blocks), tag, hint))
        if tag == "li":
            self._bullet = "- "
        elif tag == "pre":
            self._code_open += 1

    def _leave_region(self) -> None:
        if self._parts:
            self._end_block()
        start, tag, hint = self._open.pop()
        if len(self.blocks) > start:
            self.regions.append(Region(start, len(self.blocks), tag, hint))
        if tag == "li":
            self._bullet = ""
        elif tag == "pre":
            self._code_open -= 1

    def _end_block(self) -> None:
        text = "".join(self._parts)
        if self._code_open:
            text = text.replace(_BREAK, "\n").strip("\n").rstrip()
        else:
            text = " ".join(text.split())
            if _BREAK in text:
                text = "\n".join(line.strip() for line in text.split(_BREAK)).strip()
        if text:
            tag = self._open[-1][1]
            self.blocks.append(Block(text, min(self._linked, len(text)), tag, self._bullet))
            self._bullet = ""
        self._parts.clear()
        self._linked = 0
