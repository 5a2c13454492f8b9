import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from processing.models import Topic
from tests.factories import SourceFactory, TopicFactory
from tests.samples import feed


def run(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_add_topic_creates_a_topic_and_then_changes_only_what_is_given(db):
    assert "Added" in run("add_topic", " Öl ", "--description", "Oil", "--keywords", "oil, -olive")
    assert "Updated" in run("add_topic", "öL", "--search", "crude", "--description", "")
    assert "already" in run("add_topic", "Öl")
    topic = Topic.objects.get()
    assert (topic.name, topic.description, topic.search) == ("Öl", "", "crude")
    assert topic.keywords == ["oil", "-olive"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([" "], "name"),
        (["(None)"], "stands for no topic"),
        (["x" * 201], "200 characters"),
        (["Oil", "--keywords", "a*b"], "only stand at the end"),
        (["Oil", "--search", "!"], "no word"),
    ],
)
def test_add_topic_refuses_a_bad_value(db, arguments, named):
    with pytest.raises(CommandError, match=named) as raised:
        run("add_topic", *arguments)
    assert (raised.value.returncode, Topic.objects.count()) == (2, 0)


def test_rank_says_what_it_did_and_the_export_follows(stock):
    assert run("rank") == "The queue is empty.\n"
    stock(TopicFactory(name="Tools", description="saws")), stock(TopicFactory(name="Bare"))
    assert run("rank").splitlines() == [
        "Bare: nothing to learn from yet. It needs a verdict or a description.",
        "Tools: 9 scored.",
    ]
    records = list(map(json.loads, run("export_articles", "--order", "likely").splitlines()))
    assert "saws" in records[0]["title"].lower()
    assert records[0]["score"] > records[8]["score"]
    assert records[9]["score"] is None


def test_collect_does_not_import_the_learner(launch, site):
    site["/feed"] = feed()
    SourceFactory(url=site.url("/feed"), topic=TopicFactory(description="bees"))
    process = launch("collect", environment={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = process.communicate()[1]
    assert "processing.ranking.upkeep" in imported
    assert "sklearn" not in imported
    assert "scipy" not in imported


def test_the_web_server_does_not_import_the_learner(launch):
    code = "import sys, config.wsgi, config.urls; print('sklearn' in sys.modules)"
    assert launch("shell", "-v", "0", "-c", code).communicate()[0] == "False\n"
