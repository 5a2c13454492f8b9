"""Full-text search, which behaves the same on SQLite and on PostgreSQL."""

from processing.search.index import catch_up
from processing.search.results import Hit, best, find, highlight_terms, matching, snippets_for

__all__ = ["Hit", "best", "catch_up", "find", "highlight_terms", "matching", "snippets_for"]
