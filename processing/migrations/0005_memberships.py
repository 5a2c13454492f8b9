import django.db.models.deletion
from django.db import migrations, models

import processing.models.fields
import processing.models.topic


class Migration(migrations.Migration):
    dependencies = [
        ("processing", "0004_analyser_rests"),
    ]

    operations = [
        migrations.AddField(
            model_name="topic",
            name="search",
            field=models.CharField(
                blank=True,
                help_text="Articles that match it belong to this topic, whatever their source.",
                max_length=2000,
            ),
        ),
        # The columns stay as they are, so SQLite need not copy the table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="article",
                    name="awaiting",
                    field=processing.models.fields.MirrorField(default=True, editable=False),
                ),
                migrations.AlterField(
                    model_name="article",
                    name="metadata",
                    field=processing.models.fields.MetadataField(blank=True, default=dict),
                ),
            ]
        ),
        migrations.AlterField(
            model_name="topic",
            name="name",
            field=models.CharField(
                max_length=200,
                unique=True,
                validators=[processing.models.topic.validate_topic_name],
            ),
        ),
        migrations.CreateModel(
            name="SourceMembership",
            fields=[
                ("scraped_at", models.DateTimeField(null=True)),
                ("awaiting", models.BooleanField()),
                ("story", models.UUIDField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "article",
                        "origin",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "article",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="source_memberships",
                        to="processing.article",
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="processing.origin",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        fields=["origin", "scraped_at", "article", "awaiting"], name="origin_order"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="TopicMembership",
            fields=[
                ("scraped_at", models.DateTimeField(null=True)),
                ("awaiting", models.BooleanField()),
                ("story", models.UUIDField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "article",
                        "topic",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("listed", models.BooleanField(default=True)),
                (
                    "article",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="topic_memberships",
                        to="processing.article",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="processing.topic",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["topic", "scraped_at", "article"], name="topic_order"),
                    models.Index(
                        condition=models.Q(("awaiting", True)),
                        fields=["topic", "scraped_at", "article", "story"],
                        name="topic_queue",
                    ),
                ],
            },
        ),
    ]
