"""Picks the module that speaks the database's own dialect of search."""

from typing import Protocol

from django.db import connection
from django.db.models import Q, QuerySet

from processing.db.triggers import Trigger
from processing.models import Article
from processing.search import postgresql, sqlite
from processing.search.terms import Newest, Query


class Engine(Protocol):
    CREATION: list[str]  # makes the index over the entries that there are
    REMOVAL: str
    TRIGGERS: list[Trigger]  # keep it in step with them

    def has_index(self) -> bool: ...

    def lexemes(self, spaced_words: str) -> str: ...

    def can_put_off_lexemes(self) -> bool:
        """Whether new entries may go without for now. They are found all the same."""

    def add_some_lexemes(self) -> bool:
        """Returns whether any entries were waiting for theirs."""

    def condition(self, query: Query) -> Q:
        """Holds for the entries that match."""

    def newest_among(self, articles: QuerySet[Article]) -> Newest: ...


def engine() -> Engine:
    return postgresql if connection.vendor == "postgresql" else sqlite
