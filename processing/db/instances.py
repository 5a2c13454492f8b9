"""Makes model instances by the thousand, as unpickling does: `Model.__init__` is slow."""

from typing import Any, TypeVar

from django.db.models import Model
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)


def instance(model: type[M], values: dict[str, Any], database: str | None = None) -> M:
    """`values` has every field, by `attname`. With a `database`, it counts as read from there."""
    made, state = model.__new__(model), ModelState()
    state.db, state.adding = database, database is None
    vars(made).update(values, _state=state)
    return made
