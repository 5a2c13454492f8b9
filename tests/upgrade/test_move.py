"""From the release on SQLite to today's code on PostgreSQL."""

import json
import subprocess

import pytest

from tests.samples import publish
from tests.upgrade import sites
from tests.upgrade.installations import SERVER, Installation, postgresql_database, records, script

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")]

DUMP = script("dump_models.py")


def test_moving_to_postgresql_keeps_every_value(fill, tmp_path):
    old = Installation(tmp_path)
    site = fill(old).site
    old.today("migrate")
    articles = old.today("export_articles")
    old.today("backup", "released")
    old.today(*script("fill_models.py"))
    old.today("backup", "full")

    with postgresql_database() as name:
        new = Installation(tmp_path, name)
        new.today("load_sqlite", "full")
        rows = json.loads(new.today(*DUMP))
        assert rows == json.loads(old.today(*DUMP))
        assert all(rows.values())
        with pytest.raises(AssertionError, match="already in use"):
            new.today("load_sqlite", "full")

    with postgresql_database() as name:
        new = Installation(tmp_path, name)
        new.today("load_sqlite", "released")
        assert records(new.today("export_articles")) == records(articles)
        assert len(records(new.today("export_articles", "--search", "zymurgy"))) == 1
        publish(site, "moved", at="/broken")
        assert json.loads(new.today("collect", "--json", "--source", "Broken"))["new"] == 1
        assert len(records(new.today("export_articles", "--search", "moved", "--source", "Broken")))
        sites.serve(site)


def test_the_calls_that_backup_and_restore_name_bring_everything_back(upgraded):
    def run_the_call_named_by(installation, command):
        with pytest.raises(AssertionError, match="its own program") as refusal:
            installation.today(command, "dump")
        call = next(line for line in str(refusal.value).splitlines() if "--dbname" in line)
        subprocess.run(call, shell=True, check=True, cwd=installation.folder)

    run_the_call_named_by(upgraded, "backup")
    with postgresql_database() as name:
        new = Installation(upgraded.folder, name)
        run_the_call_named_by(new, "restore")
        assert new.today(*DUMP) == upgraded.today(*DUMP)
        assert len(records(new.today("export_articles", "--search", "zymurgy"))) == 1
