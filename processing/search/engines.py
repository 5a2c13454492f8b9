"""Picks the module that speaks the database's own dialect of search."""

from collections.abc import Sequence
from typing import Protocol

from django.db import connection
from django.db.models import OrderBy, Q

from processing.db.triggers import Trigger
from processing.search import postgresql, sqlite
from processing.search.terms import Query


class Engine(Protocol):
    CREATION: list[str]  # makes the index over the entries that there are
    REMOVAL: str
    TRIGGERS: list[Trigger]  # keep it in step with them
    NEWEST_FIRST: OrderBy

    def has_index(self) -> bool: ...

    def lexemes(self, spaced_words: str) -> str: ...

    def can_put_off_lexemes(self) -> bool:
        """Whether new entries may go without for now. They are found all the same."""

    def add_some_lexemes(self) -> bool:
        """Returns whether any entries were waiting for theirs."""

    def condition(self, query: Query, eras: Sequence[int] = ()) -> Q:
        """Holds for the entries that match, in the given eras if any are."""


def engine() -> Engine:
    return postgresql if connection.vendor == "postgresql" else sqlite
