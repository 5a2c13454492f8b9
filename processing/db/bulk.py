"""Writes many rows, at a fraction of what `bulk_create` spends on each value."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import batched, chain
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

SQLITE_VALUES_AT_ONCE = 4000

_PLAIN = (
    models.BinaryField,
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.BooleanField,
)


def insert(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    unique: Sequence[str] = (),
    update: Sequence[str] = (),
) -> None:
    """Each row has the values of the named fields, with ids for foreign keys.

    No default is filled in and no signal is sent. A row that clashes on the `unique` fields
    sets those in `update`, or else is left out.
    """
    if not (columns := list(zip(*rows, strict=True))):
        return
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    adapted = [_adapted(field, column) for field, column in zip(fields, columns, strict=True)]
    table = f"{model._meta.db_table} ({', '.join(_columns(model, names))})"
    clash = _on_conflict(_columns(model, unique), _columns(model, update)) if unique else ""
    with (
        transaction.atomic(savepoint=False),
        connection.cursor() as cursor,
        connection.wrap_database_errors,
    ):
        if connection.vendor == "sqlite":
            # Not executemany: after each statement, FTS5 writes out what it has gathered.
            # Past Django's cursor, which would rewrite each of the placeholders.
            row = f"({', '.join('?' * len(names))})"
            for some in batched(zip(*adapted, strict=True), SQLITE_VALUES_AT_ONCE // len(names)):
                sql = f"INSERT INTO {table} VALUES {', '.join([row] * len(some))} {clash}"
                cursor.connection.execute(sql, list(chain.from_iterable(some)))
        elif clash:
            arrays = ", ".join(f"%s::{_array_type(field)}[]" for field in fields)
            sql = f"INSERT INTO {table} SELECT * FROM unnest({arrays}) {clash}"
            cursor.execute(sql, list(map(list, adapted)))
        else:
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for values in zip(*adapted, strict=True):
                    copy.write_row(values)


def insert_objects(objects: Sequence[models.Model], **on_conflict: Sequence[str]) -> None:
    """Like `insert`, for every field but an automatic id. The objects do not learn theirs."""
    if objects:
        meta = objects[0]._meta
        names = [
            field.attname
            for field in meta.concrete_fields
            if field is not meta.auto_field and not field.generated
        ]
        insert(type(objects[0]), names, map(attrgetter(*names), objects), **on_conflict)


def update_objects(objects: Sequence[models.Model], names: Sequence[str]) -> None:
    """Writes the named fields of those objects that still have a row."""
    meta = objects[0]._meta
    fields: list[Any] = [*map(meta.get_field, names), meta.pk]
    columns = [_adapted(f, [getattr(each, f.attname) for each in objects]) for f in fields]
    *changed, key = _columns(type(objects[0]), [field.name for field in fields])
    sql = f"UPDATE {meta.db_table} SET {' = %s, '.join(changed)} = %s WHERE {key} = %s"
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(zip(*columns, strict=True)))


def _adapted(field: Any, values: Sequence[Any]) -> Sequence[Any]:
    field = field.target_field if field.is_relation else field
    if isinstance(field, _PLAIN) and not hasattr(field, "from_db_value"):
        return values
    adapt = _adapter(field)
    return [None if value is None else adapt(value) for value in values]


def _adapter(field: Any) -> Callable[[Any], Any]:
    database = connections[DEFAULT_DB_ALIAS]  # spares each value the look-up behind `connection`
    general = partial(field.get_db_prep_value, connection=database)
    if isinstance(field, models.JSONField):
        return lambda value: "[]" if value == [] else json.dumps(field.get_prep_value(value))
    if isinstance(field, models.UUIDField):
        return lambda value: value.hex if isinstance(value, UUID) else value
    if isinstance(field, models.DateTimeField):
        of_aware = database.ops.adapt_datetimefield_value
        return cache(lambda value: (of_aware if getattr(value, "tzinfo", None) else general)(value))
    return general


def _array_type(field: Any) -> str:
    return str(field.db_type(connection)).partition("(")[0]  # a cast would cut a text that is long


def _columns(model: type[models.Model], names: Sequence[str]) -> list[str]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    return [connection.ops.quote_name(field.column) for field in fields]


def _on_conflict(unique: list[str], update: list[str]) -> str:
    changes = ", ".join(f"{column} = excluded.{column}" for column in update)
    return (
        f"ON CONFLICT ({', '.join(unique)}) DO {f'UPDATE SET {changes}' if update else 'NOTHING'}"
    )
