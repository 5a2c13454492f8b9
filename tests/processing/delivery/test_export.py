import csv
import json
import tracemalloc
from datetime import UTC, datetime

import pytest
from django.db import connection

from processing.delivery import export
from processing.ingest.memberships import add_sources, add_topics
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.query.paging import Order
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    ArxivMetadataFactory,
    OriginFactory,
    TopicFactory,
    UserFactory,
)
from tests.processing.delivery.exporting import export_lines, exported

pytestmark = pytest.mark.django_db


def test_a_record_holds_the_article_its_paper_and_its_analysis():
    paper = ArxivMetadataFactory(
        article__origin__name="Sample papers",
        article__topic=TopicFactory(name="Tides"),
        article__published_at=datetime(2026, 3, 4, 5, 6, tzinfo=UTC),
        authors=["A. Author"],
        pdf_available=True,
        sections={"Zeta": "First.", "Alpha": "Second."},
    )
    AnalysisFactory(article=paper.article, tags=["moon"], user=UserFactory(username="desk"))

    [record] = exported()

    assert record["id"] == str(paper.article_id)
    assert record["content"] == paper.article.content
    assert (record["source"], record["source_name"]) == ("arxiv", "Sample papers")
    assert (record["topic"], record["published_at"]) == ("Tides", "2026-03-04T05:06:00+00:00")
    assert list(record["arxiv"]["sections"].items()) == [("Zeta", "First."), ("Alpha", "Second.")]
    assert (record["analysis"]["author"], record["analysis"]["tags"]) == ("desk", ["moon"])


def test_what_an_article_lacks_is_null():
    ArticleFactory()
    [record] = exported()
    assert [record[key] for key in ("topic", "published_at", "arxiv", "analysis")] == [None] * 4


def test_a_model_is_named_as_the_author():
    AnalysisFactory(model_name="tiny")
    assert exported()[0]["analysis"]["author"] == "tiny"


def test_a_record_names_all_its_topics_and_sources_and_has_the_score_of_the_topic_asked_for():
    first, other = TopicFactory(name="Tides"), TopicFactory(name="Moon")
    article = ArticleFactory(topic=first, origin__name="Zeta")
    add_topics([(article.pk, other.pk)])
    add_sources([(article.pk, OriginFactory(name="Alpha").pk)])
    Score.objects.create(article=article, scope=WHOLE_QUEUE, value=2.5)
    Score.objects.create(article=article, scope=other.pk, value=-1)

    [record] = exported()

    assert (record["topics"], record["sources"]) == (["Tides", "Moon"], ["Zeta", "Alpha"])
    assert record["score"] == 2.5
    assert [exported(topic=name)[0]["score"] for name in ("Moon", "Tides")] == [-1, None]


def test_filter_and_order_hold_across_batches(monkeypatch):
    monkeypatch.setattr(export, "ARTICLES_AT_ONCE", 2)
    for title in "caebd":
        AnalysisFactory(
            article__title=title, verdict="not_relevant" if title == "e" else "relevant"
        )
    assert [row["title"] for row in exported("newest", status="relevant")] == list("dbac")


def test_no_cursor_stays_open_in_the_database_as_a_connection_pooler_would_lose_it(monkeypatch):
    ArticleFactory.create_batch(3)
    monkeypatch.setattr(connection, "chunked_cursor", None)
    assert [len(exported(order)) for order in Order.values] == [3] * len(Order)


def test_a_json_line_is_one_printable_line():
    title = "Café\u2028next\u2029\x85\x1b[2J\x9b\u202e\n"
    ArticleFactory(title=title)
    [line] = export_lines("jsonl")
    assert line.removesuffix("\n").isprintable()
    assert "Café" in line
    assert json.loads(line)["title"] == title


def test_csv_has_the_same_keys_and_no_formulas():
    AnalysisFactory(article__title="=1+1", article__content='One, "two"\nthree', summary="@sum")
    [row] = csv.DictReader(export_lines("csv"))
    assert row.keys() == exported()[0].keys() | {"verdict", "summary"}
    assert (row["title"], row["summary"], row["topic"]) == ("'=1+1", "'@sum", "")
    assert row["content"] == 'One, "two"\nthree'
    assert json.loads(row["analysis"])["summary"] == "@sum"


def test_memory_does_not_grow_with_the_archive(monkeypatch):
    monkeypatch.setattr(export, "CHARACTERS_AT_ONCE", 400_000)
    ArticleFactory.create_batch(40, content="x" * 200_000)
    tracemalloc.start()
    size = sum(map(len, export_lines("jsonl")))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 3
