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

    def condition(self, query: Query) -> Q:
        """Holds for the entries that match."""

    def newest_among(self, articles: QuerySet[Article]) -> Newest: ...


def engine() -> Engine:
    return postgresql if connection.vendor == "postgresql" else sqlite
