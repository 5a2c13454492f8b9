"""Full-text search, which behaves the same on SQLite and on PostgreSQL."""

from processing.search.index import catch_up
from processing.search.results import best, count_matches, highlight_terms, matching, snippets_for

__all__ = ["best", "catch_up", "count_matches", "highlight_terms", "matching", "snippets_for"]
