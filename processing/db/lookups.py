"""`field__among=values`: `in` for thousands of strings or integers, sent as one parameter.

Django prepares each value of an `in` by itself, which takes longer than the query does.
"""

import json
from typing import Any

from django.db import models


@models.CharField.register_lookup
@models.BigIntegerField.register_lookup
class Among(models.Lookup):  # type: ignore[type-arg]
    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        field, parameters = self.process_lhs(compiler, connection)
        values = list(self.rhs)
        if connection.vendor == "postgresql":
            return f"{field} = ANY(%s)", [*parameters, values]
        return f"{field} IN (SELECT value FROM json_each(%s))", [*parameters, json.dumps(values)]
