"""Full-text search, which behaves the same on SQLite and on PostgreSQL."""

from processing.search.index import catch_up
from processing.search.results import best, highlight_terms, matching, newest_matches, snippets_for

__all__ = ["best", "catch_up", "highlight_terms", "matching", "newest_matches", "snippets_for"]
