"""Parses HTML and sets it as plain text, for feeds, pages and listings alike."""
