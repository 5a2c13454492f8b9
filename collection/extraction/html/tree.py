"""Parses HTML, after refusing markup that would keep the parser busy for seconds."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from collection.extraction.documents import UnreadableError
from collection.extraction.html import tags

MAX_DEPTH = 5_000  # the parser's time grows with the square of the depth

_CONTAINERS = tags.BLOCKS | {"svg"}
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*)[^<>]*",
    re.DOTALL | re.IGNORECASE,
)


def parse(html: bytes) -> LexborHTMLParser:
    """The markup is in UTF-8."""
    check_nesting(html)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def check_nesting(html: bytes) -> None:
    """Raises UnreadableError if elements are nested more than MAX_DEPTH deep."""
    tag_count = len(html) - len(html.replace(b"<", b""))  # a third of the time that `count` takes
    if tag_count <= MAX_DEPTH or tag_count - html.count(b"</") <= MAX_DEPTH:
        return
    elements = _OpenElements()
    for tag in _TAG.finditer(html.decode("latin-1")):
        name = (tag[3] or "").lower()
        if not name or name in tags.NEVER_NESTED:
            continue
        if tag[2]:
            elements.close(name)
        elif name in _CONTAINERS or not tag[0].endswith("/"):
            elements.open(name)
        if len(elements.stack) > MAX_DEPTH:
            raise UnreadableError(f"The page's markup is nested more than {MAX_DEPTH:,} deep.")


class _OpenElements:
    """Follows the parser's rules just far enough that omitted end tags do not count as depth."""

    def __init__(self) -> None:
        self.stack: list[str] = []
        self._counts: Counter[str] = Counter()
        self._containers: list[str] = [""]

    def open(self, name: str) -> None:
        if name in tags.CLOSED_BY_NEXT:
            while self._containers[-1] in tags.CLOSED_BY_NEXT:
                self._pop()
        if name in _CONTAINERS:
            self._containers.append(name)
        self.stack.append(name)
        self._counts[name] += 1

    def close(self, name: str) -> None:
        while self._counts[name] and (name in _CONTAINERS or self.stack[-1] not in _CONTAINERS):
            if self._pop() == name:
                return

    def _pop(self) -> str:
        name = self.stack.pop()
        self._counts[name] -= 1
        if name in _CONTAINERS:
            self._containers.pop()
        return name
