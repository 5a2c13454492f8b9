"""Keeps authors' names to what names can be, whichever reader found them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

MAX_NAME_CHARS = 200
MAX_AUTHORS = 500

_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)")
_REST_OF_A_NAME = r"[JS]r\b|I{2,3}\b|(?:[A-Z]\.[ -]?)++(?:[,;]|and |$)"  # as in "Author, A. B."
_BETWEEN_NAMES = re.compile(rf";|,(?! ?(?:{_REST_OF_A_NAME}))| and ")


def author_names(credits: Iterable[str]) -> tuple[str, ...]:
    """Each name once. A credit that is too long for a name is a list of them, or is dropped."""
    names = (
        name
        for credit in credits
        for name in ([credit] if len(credit) <= MAX_NAME_CHARS else listed_names(credit))
        if 0 < len(name) <= MAX_NAME_CHARS
    )
    return tuple(islice(dict.fromkeys(names), MAX_AUTHORS))


def listed_names(credit: str) -> Iterator[str]:
    """The names in "A. Author (Mill College, Hull), B. Author, Jr. and C. Author"."""
    return (" ".join(name.split()) for name in _BETWEEN_NAMES.split(_AFFILIATION.sub("", credit)))
