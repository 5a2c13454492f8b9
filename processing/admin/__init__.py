"""The admin pages for articles. Importing a module registers its pages."""

from processing.admin import articles, briefings, feeds, imports, tokens, topics, webhooks  # noqa: F401
