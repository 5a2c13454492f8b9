from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("processing", "0012_serial_plans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="analysis",
            name="analysis_judged",
        ),
        migrations.RemoveIndex(
            model_name="topicmembership",
            name="topic_queue",
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                condition=models.Q(models.Q(("username", ""), _negated=True), ("unread", False)),
                fields=["origin", "verdict", "unread", "username"],
                name="analysis_judged",
            ),
        ),
        migrations.AddIndex(
            model_name="topicmembership",
            index=models.Index(
                condition=models.Q(("awaiting", True)),
                fields=["topic", "scraped_at", "article", "story", "awaiting"],
                name="topic_queue",
            ),
        ),
    ]
