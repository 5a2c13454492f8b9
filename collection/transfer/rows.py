"""What the reader of every format gives, and how it refuses."""

from dataclasses import dataclass, field
from typing import Any

from processing.text import one_line

_LONGEST_QUOTATION = 200


class UnreadableFileError(Exception):
    """Nothing can be imported from the file. The message is a sentence for an editor."""


@dataclass(frozen=True, slots=True)
class Row:
    """One source, as the file has it."""

    place: str  # such as "Line 4"
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # may hold a password
    # Suggestions for a new source. They never change one that exists.
    title: str = ""
    folder: str = ""
    problem: str = ""  # why the row is refused
    aside: str = ""  # why it is skipped, though nothing is wrong with it


@dataclass(frozen=True, slots=True)
class Contents:
    rows: list[Row]
    notices: list[str] = field(default_factory=list)


def excerpt(value: object) -> str:
    """A value from the file, for a message. Whatever precedes an @ may be a password."""
    _, at, rest = str(value).rpartition("@")
    text = one_line("…@" * bool(at) + rest)
    return text if len(text) <= _LONGEST_QUOTATION else f"{text[:_LONGEST_QUOTATION]}…"
