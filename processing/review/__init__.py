"""Decisions, their history, and undo."""
