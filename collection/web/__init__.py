"""The only code that fetches from sources."""
