import os
import subprocess
import sys

import pytest

from config import environment
from tests.running import MANAGE


@pytest.fixture
def manage(tmp_path):
    """Runs a command in an empty folder, with the given `.env` and no other settings."""

    def run(dotenv, *arguments, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(dotenv.encode(encoding))
        return subprocess.run(
            [sys.executable, MANAGE, *arguments],
            env={"PATH": os.environ["PATH"], "GLEANERY_DATA_DIR": str(tmp_path / "data")},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )

    return run


def test_the_documented_production_set_up_is_clean_however_the_file_was_saved(manage):
    dotenv = '\ufeffGLEANERY_URL = "https://gleanery.example.org"  # ours\r\n'
    result = manage(dotenv, "check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "line",
    [
        "GLEANERY_ALLOWED_NETWORKS=intranet",
        "GLEANERY_HOST_INTERVAL=-1",
        "DATABASE_URL=mysql://me:hush@db/x",
        "TIME_ZONE=Nowhere/Land",
        "DATABASE_URL=postgres://me:hush/db/x",
        "EMAIL_URL=smtp://me:hush?@mail:port",
        "GLEANERY_WORKER_LOG_LEVEL=loud",
        "DEFAULT_FROM_EMAIL=one@notes.example, two@notes.example",
    ],
)
def test_a_bad_setting_is_named(manage, line):
    result = manage(line, "collect")
    assert result.returncode == 2
    assert result.stderr.startswith(f"The setting {line.partition('=')[0]} is not valid")
    assert "hush" not in result.stderr


def test_the_example_file_works_and_an_unmigrated_database_says_what_to_run(manage):
    example = (MANAGE.parent / ".env.example").read_text().replace("\n# GLEANERY_", "\nGLEANERY_")
    result = manage(example, "collect")
    assert result.returncode == 1
    assert result.stderr.endswith("Run `./manage.py migrate`.\n")


@pytest.mark.parametrize(
    "password", ["hu/sh", "hu?sh", "hu#sh", "h[u]sh", "12/sh", "1?s=h", "h@u/sh"]
)
def test_a_password_is_read_as_it_was_typed(password):
    database = environment.database(f"postgres://me:{password}@db:5433/x?sslmode=require")
    assert (database["PASSWORD"], database["HOST"], database["NAME"]) == (password, "db", "x")
    email = environment.mailer(f"smtp+tls://me@example.org:{password}@mail:2525")["OPTIONS"]
    assert (email["password"], email["port"], email["use_tls"]) == (password, 2525, True)


@pytest.mark.parametrize(
    ("url", "password", "host"),
    [
        ("postgres://me:hu%2Fsh@db/x?application_name=a@b", "hu/sh", "db"),
        ("postgres://me:hush@one:1,[::1]:2/x", "hush", "one,[::1]"),
        ("postgres://me:hu%2Fsh@[::1]:1,[::2]/x", "hu/sh", "[::1],[::2]"),
        ("postgres:///x", "", ""),
    ],
)
def test_a_well_formed_address_is_left_alone(url, password, host):
    database = environment.database(url)
    assert (database["PASSWORD"], database["HOST"]) == (password, host)


def test_a_file_in_another_encoding_is_named(manage):
    result = manage("GLEANERY_WORKERS=2", "collect", encoding="utf-16")
    assert (result.returncode, result.stderr) == (2, "Save .env as UTF-8.\n")


def test_the_version_is_gleanerys(manage):
    version = manage("", "--version").stdout.strip()
    assert f'\nversion = "{version}"\n' in (MANAGE.parent / "pyproject.toml").read_text()
