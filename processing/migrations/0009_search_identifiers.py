"""The search index is rebuilt after this migration, with authors and identifiers in it."""

from django.db import migrations

WATCHED = ("processing_article", "processing_arxivmetadata", "processing_analysis")


def prepare_postgresql(apps, schema_editor):
    if schema_editor.connection.vendor != "postgresql":
        return
    for table in WATCHED:
        schema_editor.execute(f"DROP FUNCTION IF EXISTS {table}_changed CASCADE")
    # Compressing a row that fits a page costs more than storing it, and again at each reading.
    for table in ("processing_article", "processing_searchentry"):
        schema_editor.execute(f"ALTER TABLE {table} SET (toast_tuple_target = 8160)")


class Migration(migrations.Migration):
    dependencies = [("processing", "0008_briefings_feeds_and_webhooks")]

    operations = [migrations.RunPython(prepare_postgresql, migrations.RunPython.noop)]
