"""The search index is rebuilt after this migration, with authors and identifiers in it."""

from typing import Any

from django.db import migrations

WATCHED = ("processing_article", "processing_arxivmetadata", "processing_analysis")
LONG_TEXTS = [
    ("processing_article", "content"),
    ("processing_searchentry", "words"),
    ("processing_searchentry", "lexemes"),
]


def prepare_postgresql(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    for table in WATCHED:
        schema_editor.execute(f"DROP FUNCTION IF EXISTS {table}_changed CASCADE")
    # Only equality is asked of a hash, and each index of it costs a scattered write.
    schema_editor.execute("DROP INDEX IF EXISTS processing_article_url_hash_79b8726d_like")
    # Searches read the words, so the lexemes are what leaves a row that grows too long.
    schema_editor.execute("ALTER TABLE processing_searchentry ALTER words SET STORAGE MAIN")
    with schema_editor.connection.cursor() as cursor:
        cursor.execute("SELECT enumvals FROM pg_settings WHERE name = 'default_toast_compression'")
        if "lz4" in cursor.fetchone()[0]:  # several times as fast as the default
            for table, column in LONG_TEXTS:
                schema_editor.execute(f"ALTER TABLE {table} ALTER {column} SET COMPRESSION lz4")


class Migration(migrations.Migration):
    dependencies = [("processing", "0008_briefings_feeds_and_webhooks")]

    operations = [migrations.RunPython(prepare_postgresql, migrations.RunPython.noop)]
