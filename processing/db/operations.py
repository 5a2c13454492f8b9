"""Operations for migrations, which import them by this path."""

from typing import Any

from django.db import migrations


class AddColumn(migrations.AddField):
    """AddField for a plain column of a large table, which on SQLite would copy the whole table."""

    def database_forwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        if schema_editor.connection.vendor != "sqlite":
            return super().database_forwards(app_label, schema_editor, *states)
        model = states[-1].apps.get_model(app_label, self.model_name)
        field, quote = model._meta.get_field(self.name), schema_editor.quote_name
        definition, _ = schema_editor.column_sql(model, field)
        default = schema_editor.quote_value(schema_editor.effective_default(field))
        table, column = quote(model._meta.db_table), quote(field.column)
        schema_editor.execute(
            f"ALTER TABLE {table} ADD {column} {definition} DEFAULT {default}", None
        )
        return None
