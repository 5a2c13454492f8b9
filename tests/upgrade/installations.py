"""Whole installations, each in a database of its own, run by the release or by today's code."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
from django.db import connection

from tests.running import MANAGE

RELEASE = MANAGE.parent / ".venv/release/bin/gleanery"  # `make test-all` installs it
SERVER = os.environ.get("TEST_DATABASE_URL", "")


@dataclass(frozen=True)
class Installation:
    folder: Path
    postgresql_database: str = ""

    @property
    def database(self):
        return self.postgresql_database or str(self.folder / "gleanery.sqlite3")

    def release(self, *arguments, **environment):
        return self._run([RELEASE, *arguments], environment)

    def today(self, *arguments, **environment):
        return self._run([sys.executable, MANAGE, *arguments], environment)

    def _run(self, command, environment):
        name = self.postgresql_database
        ours = {
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "DATABASE_URL": name and urlsplit(SERVER)._replace(path=f"/{name}").geturl(),
            "GLEANERY_DATA_DIR": str(self.folder),
            "PYTHONPATH": "",
        }
        environment = os.environ | ours | environment
        done = subprocess.run(
            command, env=environment, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def connected(self):
        """Points this process's ORM at the installation, as Django does for a test database."""
        usual = connection.settings_dict["NAME"]
        connection.close()
        connection.settings_dict["NAME"] = self.database
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = usual


@contextmanager
def postgresql_database(copy_of="template1"):
    name = f"gleanery_{uuid4().hex}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
        try:
            yield name
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def script(name):
    """The arguments that run one of this folder's scripts inside an installation."""
    path = str(Path(__file__).with_name(name))
    return "shell", "--no-imports", "--command", f"import runpy; runpy.run_path({path!r})"


def records(json_lines):
    return {record["id"]: record for record in map(json.loads, json_lines.splitlines())}


def every_row():
    """{table: {primary key: {column: value}}}, read without any model."""
    tables = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if not table.startswith("search_index"):
                key = connection.introspection.get_primary_key_column(cursor, table)
                cursor.execute(f"SELECT * FROM {table}")
                columns = [column[0] for column in cursor.description]
                rows = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
                tables[table] = {row[key]: row for row in rows}
    return tables
