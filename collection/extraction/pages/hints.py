"""What an element's tag and names say about its text."""

from enum import IntEnum

from selectolax.lexbor import LexborNode


class Hint(IntEnum):
    BOILERPLATE = -1
    NONE = 0


def hint_of(node: LexborNode, tag: str) -> Hint:
    return Hint.BOILERPLATE if tag in ("nav", "aside", "footer") else Hint.NONE
