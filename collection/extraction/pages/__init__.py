"""Reads a web page as an article: its text, its title, date and authors, or what blocks it."""
