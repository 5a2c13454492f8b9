"""Picks the module that speaks the database's own dialect of search."""

from typing import Protocol

from django.db import connection
from django.db.models import Q, QuerySet

from processing.models import Article
from processing.search import postgresql, sqlite
from processing.search.query import Newest, Query


class Engine(Protocol):
    def is_installed(self) -> bool: ...

    def installation(self) -> list[str]:
        """The statements that create the index and the triggers."""

    def before_migration(self) -> list[str]: ...

    def lexemes(self, words: str) -> str: ...

    def condition(self, query: Query) -> Q:
        """Holds for the entries that match."""

    def newest_among(self, articles: QuerySet[Article]) -> Newest: ...


def engine() -> Engine:
    return postgresql if connection.vendor == "postgresql" else sqlite
