import os
import re
from pathlib import Path

import pytest
from django_q.models import Success
from django_q.tasks import async_task

from processing.ingest.own_receivers import load_receivers
from processing.models import Article
from tests.factories import SourceFactory
from tests.running import MANAGE, launch, wait_until
from tests.samples import publish


@pytest.fixture
def documented_receiver(transactional_db, site, tmp_path):
    """The file that the manual shows, and a source to collect."""
    manual = (MANAGE.parent / "docs/receivers.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    (tmp_path / "my_receiver.py").write_text(code)
    SourceFactory(url=publish(site, "one"))
    return tmp_path / "my_receiver.py"


def assert_that_it_heard():
    article = Article.objects.get()
    saved = Path(os.environ["GLEANERY_DATA_DIR"], f"{article.pk}.txt")
    assert saved.read_text(encoding="utf-8") == article.content


def test_the_documented_receiver_runs_in_collect(documented_receiver):
    launch("collect", environment={"GLEANERY_RECEIVERS": str(documented_receiver)}).communicate()
    assert_that_it_heard()


def test_it_runs_in_a_worker_as_a_module(documented_receiver):
    async_task(task := "collection.tasks.collect_due")
    found = {"GLEANERY_RECEIVERS": "my_receiver", "PYTHONPATH": str(documented_receiver.parent)}
    cluster = launch("qcluster", environment=found)
    try:
        wait_until(Success.objects.filter(func=task).exists)
    finally:
        cluster.terminate()
        cluster.communicate()
    assert_that_it_heard()


def test_a_file_named_twice_is_loaded_once(tmp_path, monkeypatch, capsys):
    (tmp_path / "json.py").write_text("import json; print(json.dumps(1))")
    monkeypatch.chdir(tmp_path)
    load_receivers(["json.py", str(tmp_path / "json.py")])
    assert capsys.readouterr().out == "1\n"


@pytest.mark.parametrize("name", ["missing.py", "missing_module", "./receivers/"])
def test_a_receiver_that_is_not_there_stops_the_command(name, capsys):
    with pytest.raises(SystemExit, match="2"):
        load_receivers([name])
    assert name in capsys.readouterr().err
