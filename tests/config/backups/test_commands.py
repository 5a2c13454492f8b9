"""Whole SQLite installations, whichever database the other tests use."""

import os
import re
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
import requests

from tests.running import MANAGE, wait_until
from tests.samples import publish

pytestmark = pytest.mark.slow


class Gleanery:
    def __init__(self, folder):
        self.folder, self.database = folder, folder / "gleanery.sqlite3"

    def launch(self, *arguments, stdin=None, **environment):
        ours = {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": "", "SECRET_KEY": ""}
        return subprocess.Popen(
            [sys.executable, MANAGE, *arguments],
            env=os.environ | ours | {"GLEANERY_DATA_DIR": str(self.folder)} | environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def __call__(self, *arguments, status=0, **options):
        process = self.launch(*arguments, **options)
        said = process.communicate()[0]
        assert process.returncode == status, said
        return said

    @contextmanager
    def started(self):
        with self.launch("start", "--port", "0") as process:
            try:
                yield "".join(iter(lambda: re.sub("^Press.*\n", "", process.stdout.readline()), ""))
            finally:
                process.send_signal(signal.SIGTERM)
        assert process.returncode == 0


def count(path, table="processing_article"):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    gleanery = Gleanery(tmp_path_factory.mktemp("migrated"))
    gleanery("migrate")
    return gleanery.folder


@pytest.fixture
def gleanery(migrated, tmp_path, site):
    """Has one source, with three posts that are not yet collected."""
    gleanery = Gleanery(shutil.copytree(migrated, tmp_path / "data"))
    gleanery("add_source", publish(site, "a", "b", "c"))
    return gleanery


@pytest.fixture
def backup(gleanery, tmp_path):
    gleanery("backup", tmp_path / "my backup?.sqlite3")
    return tmp_path / "my backup?.sqlite3"


def test_while_it_runs_a_backup_is_whole_and_a_restore_refused(gleanery, backup, tmp_path):
    with gleanery.started() as said, requests.Session() as monitor:
        monitor.trust_env = False
        monitor.get(re.search("at (http.*)admin/", said)[1] + "health/")
        wait_until(lambda: count(gleanery.database) == 3)
        gleanery("backup", backup)
        assert "is running" in gleanery("restore", backup, status=1)

    assert (count(backup), count(backup, "auth_user")) == (3, 1)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", backup.name]
    assert not list(gleanery.folder.glob("*-wal")), "after a clean stop the one file is whole"


def test_restore_keeps_what_it_replaces(gleanery, backup):
    gleanery("collect")
    assert not list(gleanery.folder.glob("*-wal"))
    kept = re.search(r"is now (.*)\.", gleanery("restore", backup))[1]
    assert (count(gleanery.database), count(kept)) == (0, 3)
    assert stat.S_IMODE(gleanery.database.stat().st_mode) == 0o600
    gleanery("restore", kept)
    assert "Post b" in gleanery("export_articles", "--search", '"post b"')
    assert len(list(gleanery.folder.glob("*replaced*"))) == 2


def test_a_damaged_database_is_not_backed_up_and_can_be_replaced(gleanery, backup):
    whole = backup.read_bytes()
    with gleanery.database.open("r+b") as file:
        file.seek(8192)
        file.write(b"\xff" * 100_000)
    gleanery("backup", backup, status=1)
    assert backup.read_bytes() == whole
    assert "safe" not in gleanery("collect", status=1)
    gleanery("restore", backup)
    gleanery("collect")


def test_a_new_machine_with_its_own_key_carries_on_from_standard_input(gleanery, tmp_path):
    gleanery("shell", "-c", "from config.supervisor.restarts import collect_soon; collect_soon()")
    new = Gleanery(tmp_path / "new")
    with gleanery.launch("backup", "-") as sending:
        new("restore", "-", stdin=sending.stdout)
    with new.started():
        wait_until(lambda: count(new.database) == 3)


def test_a_file_that_is_no_backup_is_refused(gleanery, backup, tmp_path):
    whole, before = backup.read_bytes(), gleanery.database.read_bytes()
    with closing(sqlite3.connect(backup, isolation_level=None)) as later:
        later.execute("INSERT INTO django_migrations VALUES (NULL, 'processing', '9999_x', '')")
    assert "later version" in gleanery("restore", backup, status=1)
    damaged = whole[:-20_000] + b"\xff" * 20_000
    for content in (b"", b"Notes.\n" * 999, whole[: len(whole) // 2], damaged):
        backup.write_bytes(content)
        assert str(backup) in gleanery("restore", backup, status=1)
    gleanery("restore", tmp_path / "missing", status=2)
    assert gleanery.database.read_bytes() == before


def test_restore_is_refused_while_another_program_has_the_database_open(gleanery, backup):
    with closing(sqlite3.connect(gleanery.database)) as other:
        other.execute("SELECT * FROM auth_user").fetchall()
        assert "another program" in gleanery("restore", backup, status=1)


def test_backup_overwrites_nothing_but_a_backup(gleanery, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Mine.")
    for target in (notes, gleanery.database, tmp_path, tmp_path / "no/folder"):
        gleanery("backup", target, status=2)
    assert notes.read_text() == "Mine."


def test_start_backs_up_before_it_migrates_and_only_then(gleanery):
    gleanery("migrate", "config", "zero")
    for _ in range(2):
        with gleanery.started():
            [backup] = gleanery.folder.glob("*before*")
    assert count(backup, "collection_scrapersetting") == 1
    assert count(backup, "django_migrations") < count(gleanery.database, "django_migrations")


@pytest.mark.parametrize(("command", "theirs"), [("backup", "pg_dump"), ("restore", "pg_restore")])
def test_on_postgresql_its_own_program_is_named(tmp_path, command, theirs):
    url = "postgres://me:hush@127.0.0.1:1/news"
    said = Gleanery(tmp_path)(command, "my file", status=2, DATABASE_URL=url)
    assert f"{theirs} --host=127.0.0.1 --port=1 --username=me --dbname=news" in said
    assert "hush" not in said
