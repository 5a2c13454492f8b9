from django.apps.registry import Apps
from django.db import migrations

GRANTED_BY_0_1 = {
    "Editors": {
        "scrapersetting": "view add change delete",
        "topic": "view add change delete",
        "failedtask": "view change",
        "run": "view",
        "apitoken": "view add delete",
        "article": "view",
    },
    "Reviewers": {
        "article": "view",
        "analysis": "view add change delete",
        "apitoken": "view add delete",
    },
}


def record_existing_groups(apps: Apps, schema_editor: object) -> None:
    for group in apps.get_model("auth", "Group").objects.filter(name__in=GRANTED_BY_0_1):
        grants = GRANTED_BY_0_1[group.name]
        granted = [f"{verb}_{model}" for model, verbs in grants.items() for verb in verbs.split()]
        apps.get_model("config", "DefaultGroup").objects.create(
            name=group.name, group=group, granted=granted
        )


class Migration(migrations.Migration):
    dependencies = [("config", "0001_installation")]

    operations = [migrations.RunPython(record_existing_groups, migrations.RunPython.noop)]
