"""The editor's workbench."""

from collection.admin import failures, runs, sources  # noqa: F401
