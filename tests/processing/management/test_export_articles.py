import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.factories import AnalysisFactory, ArticleFactory
from tests.running import launch


def test_it_takes_the_article_lists_filters(db):
    AnalysisFactory(article__title="Harbour wall")
    AnalysisFactory(article__title="Weather")
    ArticleFactory(title="Harbour dues")
    output = StringIO()
    call_command("export_articles", "--status=relevant", "--search=harbour", stdout=output)
    assert json.loads(output.getvalue())["title"] == "Harbour wall"


def test_a_filter_that_means_nothing_is_a_wrong_call(db):
    with pytest.raises(CommandError, match="no topic named “Tides”") as raised:
        call_command("export_articles", "--topic=Tides")
    assert raised.value.returncode == 2


def test_it_writes_utf_8_whatever_the_locale(transactional_db):
    ArticleFactory(title="Café 潮")
    ArticleFactory(title="Second")
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    process = launch("export_articles", "--format=csv", environment=ascii_only, encoding="utf-8")
    output, errors = process.communicate()
    assert [row["title"] for row in csv.DictReader(StringIO(output))] == ["Café 潮", "Second"]
    assert (process.returncode, errors) == (0, "")
