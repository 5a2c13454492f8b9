import io
import json

import pytest
from django.core.management import CommandError, call_command

from collection.models import ScraperSetting
from processing.models import Origin, Topic

pytestmark = pytest.mark.django_db


@pytest.fixture
def file(tmp_path, site):
    path = tmp_path / "sources.txt"
    path.write_text(f"url,topic\n{site.url('/feed')},Farm\n")
    return path


def test_import_makes_no_request_and_export_gives_it_back(file, site, capsys):
    call_command("import_sources", file)
    assert "1 created, 0 updated, 0 skipped, 0 refused." in capsys.readouterr().out
    assert not site.requests
    call_command("export_sources")
    assert json.loads(capsys.readouterr().out)[0]["topic"] == "Farm"


def test_a_dry_run_saves_nothing(file, capsys):
    call_command("import_sources", file, "--dry-run")
    assert "Row 2: created 127.0.0.1" in capsys.readouterr().out
    assert not any(model.objects.exists() for model in (ScraperSetting, Origin, Topic))


def test_a_bad_row_on_standard_input_gives_status_1(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a.example\nftp://b.example")))
    with pytest.raises(CommandError, match="1 of 2 rows") as raised:
        call_command("import_sources", "-")
    assert raised.value.returncode == 1
    assert "Line 2: refused <ftp://b.example>" in capsys.readouterr().err
    assert ScraperSetting.objects.get().source == "a.example"


def test_a_missing_file_is_a_wrong_call(tmp_path):
    with pytest.raises(CommandError, match="cannot be read") as raised:
        call_command("import_sources", tmp_path / "absent.csv")
    assert raised.value.returncode == 2
