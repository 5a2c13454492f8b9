"""The editors' pages: sources, failures and runs."""

from collection.admin import failures, runs, sources  # noqa: F401
