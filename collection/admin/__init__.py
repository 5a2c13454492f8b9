"""The editor's workbench."""

from collection.admin import failures, runs  # noqa: F401
