"""Copies of a whole installation: to a file, back from one, and over to PostgreSQL."""
