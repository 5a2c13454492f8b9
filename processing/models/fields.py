import json
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _TextForDict = models.TextField[dict[str, str], dict[str, str]]
else:
    _TextForDict = models.TextField


class OrderedDictField(_TextForDict):
    """A dict kept as JSON text, because PostgreSQL's jsonb would reorder its keys."""

    def from_db_value(self, value: str | None, *context: Any) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False)

    def value_to_string(self, obj: models.Model) -> str:
        return json.dumps(self.value_from_object(obj), ensure_ascii=False)


class MirrorField(models.BooleanField):
    """Reflects another table, so saving an instance that was loaded earlier leaves it alone."""

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        return super().pre_save(model_instance, add) if add else models.F(self.name)


class Unstored(dict[str, Any]):
    """A value that is put into a MetadataField to be read, and has its own place in a table."""


class MetadataField(models.JSONField):
    def get_prep_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = {key: item for key, item in value.items() if not isinstance(item, Unstored)}
        return super().get_prep_value(value)
