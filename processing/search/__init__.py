"""Full-text search, which behaves the same on SQLite and on PostgreSQL."""

from processing.search.index import catch_up
from processing.search.results import Hit, find, matching

__all__ = ["Hit", "catch_up", "find", "matching"]
