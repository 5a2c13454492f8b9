from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("processing", "0010_rankers"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="article",
            name="article_order",
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["scraped_at", "id", "published_at"], name="article_order"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["published_at"], name="article_by_publication"),
        ),
    ]
