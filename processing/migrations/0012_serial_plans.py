"""On PostgreSQL, starting parallel workers takes longer than a page's whole query does.

It is set on the tables, since a session's settings do not pass through PgBouncer.
"""

from typing import Any

from django.db import migrations

TABLES = ("article", "analysis", "searchentry", "topicmembership", "sourcemembership", "score")


def plan_serially(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for table in TABLES:
            schema_editor.execute(f"ALTER TABLE processing_{table} SET (parallel_workers = 0)")


class Migration(migrations.Migration):
    dependencies = [("processing", "0011_publication_index")]

    operations = [migrations.RunPython(plan_serially, migrations.RunPython.noop)]
