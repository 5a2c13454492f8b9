from typing import Any

from django.db.models import Model

from processing.db import bulk


def insert_rows(model: type[Model], rows: list[dict[str, Any]]) -> None:
    """All rows share the defaults of the fields that they leave out."""
    fields = [f for f in model._meta.concrete_fields if not (f.primary_key or f.generated)]
    defaults = {field.attname: field.get_default() for field in fields}
    bulk.insert(model, list(defaults), ([*(defaults | row).values()] for row in rows))
