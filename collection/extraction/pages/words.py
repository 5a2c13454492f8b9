"""Compares texts by their words, whatever their case and punctuation."""

import re

_WORD = re.compile(r"\w+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def folded(text: str) -> str:
    return " ".join(words(text))


def squeezed(text: str) -> str:
    """Without spaces too, so that a site's name equals its domain."""
    return "".join(words(text))
