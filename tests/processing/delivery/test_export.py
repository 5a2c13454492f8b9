import csv
import json
import tracemalloc
from datetime import UTC, datetime

import pytest

from processing.delivery import export
from processing.delivery.export import export_lines
from processing.models import Article
from tests.factories import (
    AnalysisFactory,
    ArticleFactory,
    ArxivMetadataFactory,
    TopicFactory,
    UserFactory,
)

pytestmark = pytest.mark.django_db


def exported(articles=Article.objects):
    return [json.loads(line) for line in export_lines(articles.all(), "jsonl")]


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


def test_filter_and_order_hold_across_batches(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(export, "ARTICLES_AT_ONCE", 2)
    for title in "caebd":
        AnalysisFactory(article__title=title, user=UserFactory())
    with django_assert_num_queries(3):
        rows = exported(Article.objects.exclude(title="c").order_by("-title"))
    assert [row["title"] for row in rows] == list("edba")


def test_a_json_line_is_one_printable_line():
    title = "Café\u2028next\u2029\x85\x1b[2J\x9b\u202e\n"
    ArticleFactory(title=title)
    [line] = export_lines(Article.objects.all(), "jsonl")
    assert line.removesuffix("\n").isprintable()
    assert "Café" in line
    assert json.loads(line)["title"] == title


def test_csv_has_the_same_keys_and_no_formulas():
    AnalysisFactory(article__title="=1+1", article__content='One, "two"\nthree', summary="@sum")
    [row] = csv.DictReader(export_lines(Article.objects.all(), "csv"))
    assert row.keys() == exported()[0].keys() | {"verdict", "summary"}
    assert (row["title"], row["summary"], row["topic"]) == ("'=1+1", "'@sum", "")
    assert row["content"] == 'One, "two"\nthree'
    assert json.loads(row["analysis"])["summary"] == "@sum"


def test_memory_does_not_grow_with_the_archive(monkeypatch):
    monkeypatch.setattr(export, "ARTICLES_AT_ONCE", 2)
    ArticleFactory.create_batch(40, content="x" * 200_000)
    tracemalloc.start()
    size = sum(map(len, export_lines(Article.objects.all(), "jsonl")))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 3
