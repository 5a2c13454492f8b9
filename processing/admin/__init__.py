"""The admin pages for articles. Importing a module registers its pages."""

from processing.admin import articles, tokens, topics  # noqa: F401
