"""Small tools for working with either database."""
