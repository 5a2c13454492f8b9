"""Gives every empty table a row, so that a new model is covered unasked. Runs in `shell`."""

from datetime import timedelta
from uuid import uuid4

from django.apps import apps
from django.db import models
from django.utils import timezone

SAMPLES = {
    models.BinaryField: b"\x00\xff\\",
    models.BooleanField: True,
    models.DateTimeField: timezone.now().replace(microsecond=123456),
    models.DateField: timezone.localdate(),
    models.DurationField: timedelta(seconds=1.5),
    models.FloatField: 0.1 + 0.2,
    models.GenericIPAddressField: "127.0.0.1",
    models.IntegerField: 7,
    models.JSONField: {"é": ['"\\\n', 1.5, None]},
    models.UUIDField: uuid4(),
    models.Field: "\\N\té\n",
}


def sample(field):
    if field.is_relation:
        return some_row(field.related_model)
    return next(value for kind, value in SAMPLES.items() if isinstance(field, kind))


def some_row(model):
    if not model._base_manager.exists():
        fields = [
            field
            for field in model._meta.concrete_fields
            if not field.generated and field.related_model is not model
        ]
        model._base_manager.bulk_create([model(**{field.name: sample(field) for field in fields})])
    return model._base_manager.first()


for model in apps.get_models(include_auto_created=True):
    if not model._meta.proxy:
        some_row(model)
