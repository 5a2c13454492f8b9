import pytest
from django.db import connection


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has it")
def test_queries_are_not_compiled(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
