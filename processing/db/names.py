"""Finds rows by a name that a person typed."""

import unicodedata

from django.db.models import Model, QuerySet

from processing.text.cleaning import one_line


def name_key(name: str) -> str:
    """Names with the same key are one name."""
    return unicodedata.normalize("NFC", one_line(name)).casefold()


def named[Row: Model](rows: QuerySet[Row], name: str, field: str = "name") -> QuerySet[Row]:
    """The rows of exactly that name, or else of that name in another letter case."""
    if (exact := rows.filter(**{field: one_line(name)})).exists():
        return exact
    wanted = name_key(name)  # compared here, because SQLite folds only ASCII
    names = rows.order_by().values_list("pk", field)
    return rows.filter(pk__in=[pk for pk, other in names if name_key(other) == wanted])
