"""`field__among=values`: `in` for thousands of strings, integers or UUIDs, sent as one parameter.

Django prepares each value of an `in` by itself, which takes longer than the query does.
"""

import json
from operator import attrgetter
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import models


@models.CharField.register_lookup
@models.BigIntegerField.register_lookup
@models.UUIDField.register_lookup
@models.ForeignObject.register_lookup
class Among(models.Lookup):
    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        field, parameters = self.process_lhs(compiler, connection)
        if not (values := list(self.rhs)):
            raise EmptyResultSet
        if connection.vendor == "postgresql":
            return f"{field} = ANY(%s)", [*parameters, values]
        listed = json.dumps(values, default=attrgetter("hex"))
        return f"{field} IN (SELECT value FROM json_each(%s))", [*parameters, listed]
