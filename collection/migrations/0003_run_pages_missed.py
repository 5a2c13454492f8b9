from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("collection", "0002_gaps_retries_and_browser"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="pages_missed",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="run",
            name="duplicate_needs_analysis",
            field=models.PositiveIntegerField(default=0, verbose_name="still awaiting"),
        ),
    ]
