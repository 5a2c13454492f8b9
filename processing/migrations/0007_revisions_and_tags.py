import re
import unicodedata
import uuid
from collections.abc import Iterator
from itertools import batched
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models

from processing.db.operations import AddColumn

type Rows = Iterator[dict[str, Any]]

BATCH = 2000
VERSION = (
    "article_id, verdict, summary, key_points, tags, user_id, username, model_name, unread,"
    " for_briefings, saved_at, decision, inherited"
)

# A decision that was taken on several stories at once was a bulk dismissal.
MARK_UNREAD = """
    UPDATE processing_analysis SET unread = TRUE WHERE decision IN (
        SELECT decision FROM processing_analysis
        WHERE verdict = 'not_relevant' AND username != '' AND NOT inherited
        GROUP BY decision HAVING count(*) > 1
    )
"""
RECORD_CURRENT = f"""
    INSERT INTO processing_revision ({VERSION}, step, made_by, made_at, action)
    SELECT {VERSION}, decision, username, saved_at, CASE
        WHEN unread THEN 'dismiss'
        WHEN username != '' THEN 'decide'
        WHEN model_name != '' THEN 'analyse'
        ELSE 'code'
    END FROM processing_analysis
"""


def fill(apps: Apps, schema_editor: Any) -> None:
    Analysis = apps.get_model("processing", "Analysis")
    Analysis.objects.update(changed_at=models.F("saved_at"))
    schema_editor.execute(MARK_UNREAD)
    insert(apps.get_model("processing", "Revision"), earlier_versions(apps, Analysis))
    schema_editor.execute(RECORD_CURRENT)
    insert(apps.get_model("processing", "Revision"), texts_taken_back(apps))
    insert(apps.get_model("processing", "Tagging"), taggings(Analysis))
    if schema_editor.connection.vendor == "postgresql":  # pending checks would block new indexes
        schema_editor.connection.check_constraints()


def earlier_versions(apps: Apps, Analysis: Any) -> Rows:
    users = set(apps.get_model(settings.AUTH_USER_MODEL).objects.values_list("pk", flat=True))
    histories = Analysis.objects.exclude(history=[]).values_list("article", "history")
    for article_id, history in histories.iterator(BATCH):
        for version in history:
            by_whom = "decide" if version["username"] else version["model_name"] and "analyse"
            yield version | {
                "article_id": article_id,
                "user_id": version["user_id"] if version["user_id"] in users else None,
                "step": version["decision"],
                "action": by_whom or "code",
                "made_by": version["username"],
                "made_at": version["saved_at"],
            }


def texts_taken_back(apps: Apps) -> Rows:
    """The last analysis that a reviewer took back was kept in their login session alone."""
    users = apps.get_model(settings.AUTH_USER_MODEL).objects
    articles = apps.get_model("processing", "Article").objects
    now = django.utils.timezone.now()
    for session in apps.get_model("sessions", "Session").objects.iterator():
        held = SessionStore().decode(session.session_data)
        if "draft" not in held or not articles.filter(pk=held["draft"][0]).exists():
            continue
        article_id, findings = held["draft"]
        user = users.filter(pk=held.get("_auth_user_id")).first()
        name = user.username if user else ""
        yield findings | {
            "article_id": article_id,
            "user": user,
            "username": name,
            "step": uuid.uuid4(),
            "action": "decide",
            "made_by": name,
            "undone_at": now,
        }


def taggings(Analysis: Any) -> Rows:
    tagged = Analysis.objects.exclude(tags=[]).values_list("article", "tags")
    for article_id, tags in tagged.iterator(BATCH):
        names = [str(tag) for tag in tags if tag] if isinstance(tags, list) else []
        for key, name in {tag_key(name): name[:100] for name in names}.items():
            yield {"article_id": article_id, "key": key, "name": name}


def tag_key(tag: str) -> str:
    folded = unicodedata.normalize("NFKC", tag).casefold()
    return re.sub(r"[\s_\-\u2010-\u2015]", "", folded)[:100] or folded[:100]


def insert(model: Any, rows: Rows) -> None:
    for batch in batched((model(**row) for row in rows), BATCH):
        model.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [
        ("processing", "0006_first_memberships"),
        ("sessions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="analysis",
            name="analysis_by_origin",
        ),
        migrations.AlterField(
            model_name="analysis",
            name="decision",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("summary", models.TextField(blank=True)),
                ("key_points", models.JSONField(blank=True, default=list)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("username", models.CharField(blank=True, editable=False, max_length=150)),
                ("model_name", models.CharField(blank=True, max_length=200)),
                ("unread", models.BooleanField(default=False)),
                ("for_briefings", models.BooleanField(default=True)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("decision", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("inherited", models.BooleanField(default=False, editable=False)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[("relevant", "Relevant"), ("not_relevant", "Not relevant")],
                        max_length=12,
                    ),
                ),
                ("step", models.UUIDField(db_index=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("decide", "Decide"),
                            ("dismiss", "Dismiss"),
                            ("analyse", "Analyse"),
                            ("import", "Import"),
                            ("code", "Code"),
                            ("return", "Return"),
                            ("split", "Split"),
                            ("restore", "Restore"),
                            ("inherit", "Inherit"),
                            ("undo", "Undo"),
                        ],
                        max_length=10,
                    ),
                ),
                ("made_by", models.CharField(blank=True, max_length=150)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                ("former_story", models.UUIDField(blank=True, null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tagging",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=100)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UndoEntry",
            fields=[
                ("step", models.UUIDField(primary_key=True, serialize=False)),
                ("description", models.TextField()),
                ("url", models.TextField()),
                ("previous", models.UUIDField(blank=True, null=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        AddColumn(
            model_name="analysis",
            name="changed_at",
            field=models.DateTimeField(auto_now=True),
        ),
        AddColumn(
            model_name="analysis",
            name="for_briefings",
            field=models.BooleanField(default=True),
        ),
        AddColumn(
            model_name="analysis",
            name="unread",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="revision",
            name="article",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="processing.article",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tagging",
            name="article",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="taggings",
                to="processing.article",
            ),
        ),
        migrations.AddField(
            model_name="undoentry",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="tagging",
            constraint=models.UniqueConstraint(fields=("key", "article"), name="tagging_by_key"),
        ),
        migrations.AddIndex(
            model_name="undoentry",
            index=models.Index(fields=["user", "made_at"], name="undo_entry_by_user"),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="analysis",
            name="history",
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                condition=models.Q(models.Q(("username", ""), _negated=True), ("unread", False)),
                fields=["origin", "verdict"],
                name="analysis_judged",
            ),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["changed_at", "article"], name="analysis_changed"),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["saved_at", "article"], name="analysis_decided"),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                fields=["verdict", "saved_at", "article"], name="analysis_verdict_decided"
            ),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                fields=["username", "saved_at", "article"], name="analysis_by_reviewer"
            ),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["scraped_at", "article", "saved_at"], name="analysis_order"),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(
                fields=["username", "scraped_at", "article"], name="analysis_reviewer_order"
            ),
        ),
    ]
