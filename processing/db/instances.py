"""Makes model instances by the thousand, as unpickling does: `Model.__init__` is slow."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db.models import Model
from django.db.models.base import ModelState


def instance[M: Model](model: type[M], values: dict[str, Any], database: str | None = None) -> M:
    """`values` go by `attname`. With a `database`, it counts as read from there."""
    fixed, computed = _defaults(model)
    missing = {name: default() for name, default in computed.items() if name not in values}
    made, state = model.__new__(model), ModelState()
    state.db, state.adding = database, database is None
    vars(made).update(fixed | missing | values, _state=state)
    return made


@cache
def _defaults(model: type[Model]) -> tuple[dict[str, Any], dict[str, Callable[[], Any]]]:
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    return (
        {field.attname: field.get_default() for field in fields},
        {
            field.attname: field.default
            for field in fields
            if field.has_default() and callable(field.default)
        },
    )
