from typing import Any

from django.db import models


class KeyField(models.BigIntegerField):
    def db_type(self, connection: Any) -> str:
        # Spelled "integer", a SQLite primary key is the table's own tree and needs no second one.
        return "integer" if connection.vendor == "sqlite" else "bigint"


class StoryKey(models.Model):
    """One value of a fingerprint, held by the first article that had it."""

    key = KeyField(primary_key=True)
    # No foreign key, whose index would slow storing. An article's text gives its keys.
    article_id = models.UUIDField()
    sketch = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.key)
