from typing import Any

from django.db.models import BooleanField, Func, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull


def exists_row_by_row(rows: QuerySet[Any]) -> Q:
    """`Exists`, which PostgreSQL cannot turn into a join that reads all of the other table."""
    return Q(IsNull(Subquery(rows.values("pk")[:1]), False))


class Unselective(Func):
    """A condition that may hold for most rows.

    SQLite, which keeps no statistics, would take it to hold for few and sort them all, in place
    of reading an index that has the order.
    """

    template = "%(expressions)s"
    output_field = BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="likely(%(expressions)s)", **context)
