"""Prints every row as the ORM reads it, whichever database it is in. Runs in `shell`."""

import json

from django.apps import apps

from processing.models import SearchEntry, TextChange


def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


rows = {
    model._meta.label: sorted(
        json.dumps(row, default=plain, sort_keys=True) for row in model._base_manager.values()
    )
    for model in apps.get_models(include_auto_created=True)
    if not model._meta.proxy and model not in (SearchEntry, TextChange)  # which are built anew
}
print(json.dumps(rows))
