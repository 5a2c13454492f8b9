import json
import os
import pty
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from collection.models import ListedEntry, Run
from tests.factories import SourceFactory
from tests.running import run, titles
from tests.samples import Arxiv, publish


def collect(*arguments):
    call_command("collect", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def sources(site):
    arxiv = Arxiv(site)
    arxiv.add()
    SourceFactory(source="Preprints", source_type="arxiv", url=arxiv.url, arxiv_query="cat:cs.AI")
    SourceFactory(source="Äcker", url=publish(site, "a"), last_run_at=timezone.now())


@pytest.mark.parametrize(
    ("arguments", "stored"),
    [
        ([], ["Paper 1", "Post a"]),
        (["--source", "ArXiv"], ["Paper 1"]),
        (["--source", "äCKER"], ["Post a"]),
        (["--source", "rss", "--source", "preprints"], ["Paper 1", "Post a"]),
        (["--due"], ["Paper 1"]),
    ],
    ids=str,
)
def test_choosing_sources(sources, arguments, stored):
    collect(*arguments)
    assert titles() == stored


def test_a_name_that_matches_nothing_lists_what_exists(sources):
    with pytest.raises(CommandError, match=r"Preprints \(arxiv\)(.|\n)*add_source") as raised:
        collect("--source", "blog")
    assert raised.value.returncode == 2


def test_with_no_sources_it_shows_how_to_add_one():
    assert "add_source" in collect()
    assert json.loads(collect("--json"))["sources"] == []


def test_the_table_has_a_row_for_each_source(sources):
    rows = [line.split() for line in collect().splitlines()]
    assert rows[1:] == [
        [name, new, *"0000"]
        for name, new in zip(["Preprints", "Äcker", "Total"], "112", strict=True)
    ]


def test_a_dry_run_counts_and_changes_nothing(sources, site):
    assert json.loads(collect("--dry-run", "--json"))["new"] == 2
    assert (titles(), ListedEntry.objects.count(), Run.objects.count()) == ([], 0, 0)
    assert not site.hits("/posts/")
    assert run() == {"new": 2}


def test_a_failure_is_named_with_status_1_and_json_stays_clean(site, launch):
    SourceFactory(source="Sound", url=publish(site, "a"))
    SourceFactory(source="Gone\x1b[2J", url=site.url("/gone"))

    process = launch("collect", "--json")
    output, errors = process.communicate()

    report = json.loads(output)
    assert (process.returncode, report["new"], report["failed"]) == (1, 1, 1)
    assert [source["error"] for source in report["sources"]] == [
        None,
        "The server answered 404 Not Found.",
    ]
    assert errors == "CommandError: Something failed in: Gone[2J.\n"


def test_a_terminal_gets_a_progress_bar(site, launch):
    SourceFactory(url=publish(site, "a"))
    screen, terminal = pty.openpty()
    output, _ = launch("collect", stderr=terminal, environment={"TERM": "xterm"}).communicate()

    assert b"Collecting" in os.read(screen, 65536)
    assert "Collecting" not in output


def test_parsers_import_nothing_from_the_working_directory(site, launch, tmp_path, monkeypatch):
    (tmp_path / "w3lib.py").write_text("raise SystemExit('the wrong module')")
    monkeypatch.setenv("GLEANERY_DATA_DIR", str(tmp_path))  # where `launch` starts the command
    SourceFactory(url=publish(site, "a"))
    assert launch("collect").wait() == 0
