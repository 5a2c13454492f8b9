from typing import Any

from django.db import models

from processing.models.article import Article


class LexemesField(models.TextField):
    """A set of words in the form that PostgreSQL indexes. Empty on SQLite, and at first."""

    def db_type(self, connection: Any) -> str:
        return "tsvector" if connection.vendor == "postgresql" else "text"


class SearchEntry(models.Model):
    """An article's words as search sees them. Its id grows with time, and outlives migrations."""

    article = models.OneToOneField(
        Article, models.DO_NOTHING, db_constraint=False, related_name="search_entry"
    )
    lexemes = LexemesField()
    words = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.article_id)


class TextChange(models.Model):
    """A note, left by a database trigger, that an article's SearchEntry is out of date."""

    article_id = models.UUIDField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.article_id)
