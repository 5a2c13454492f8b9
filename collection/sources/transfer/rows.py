"""What the reader of every format gives, and how it refuses."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from processing.text.cleaning import one_line

MOST_ROWS = 20_000

_LONGEST_QUOTATION = 200


class UnreadableFileError(Exception):
    """Nothing can be imported from the file. The message is a sentence for an editor."""


@dataclass(frozen=True, slots=True)
class RawRow:
    """One source, as the file has it."""

    place: str  # such as "Line 4"
    fields: dict[str, Any] = field(default_factory=dict, repr=False)  # may hold a password
    # Suggestions for a new source. They never change one that exists.
    title: str = ""
    folder: str = ""
    problem: str = ""  # why the row is refused
    skip_reason: str = ""  # why it is skipped, though nothing is wrong with it


@dataclass(frozen=True, slots=True)
class SourceFile:
    rows: list[RawRow]
    notices: list[str] = field(default_factory=list)


def within_limit[T](rows: Iterable[T]) -> list[T]:
    """Stops reading as soon as there are too many."""
    taken = list(islice(rows, MOST_ROWS + 1))
    if len(taken) > MOST_ROWS:
        raise UnreadableFileError(f"The file has more than {MOST_ROWS:,} sources. Split it up.")
    return taken


def excerpt(value: object) -> str:
    """A value from the file, for a message. Whatever precedes an @ may be a password."""
    _, at, rest = str(value).rpartition("@")
    text = one_line("…@" * bool(at) + rest)
    return text if len(text) <= _LONGEST_QUOTATION else f"{text[:_LONGEST_QUOTATION]}…"
