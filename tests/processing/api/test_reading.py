import json
from datetime import timedelta
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from processing.api import paging
from processing.models import Article
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.models.revision import Revision
from processing.review import decisions
from processing.review.undo import undo
from tests.factories import AnalysisFactory, ArticleFactory, ArxivMetadataFactory, TopicFactory
from tests.processing.delivery.deciding import pick
from tests.processing.delivery.exporting import export_lines, exported


def titles(api, address, between_pages=lambda: None):
    found = []
    while address:
        page = api.get(address).json()
        found += [article["title"] for article in page["results"]]
        address = page["next"]
        between_pages()
    return found


def test_an_article_is_the_record_that_the_export_writes(api):
    paper = ArxivMetadataFactory(sections={"Z": "z", "A": "a"}, article__topic=TopicFactory())
    AnalysisFactory(article=paper.article, user=api.user)
    [line] = export_lines("jsonl")
    served = api.get(f"/api/articles/{paper.article_id}").json()
    assert served == json.loads(line)
    assert list(served["arxiv"]["sections"]) == ["Z", "A"]


@pytest.mark.parametrize(("order", "step"), [("newest", -1), ("oldest", 1)])
@pytest.mark.parametrize("status", ["", "relevant"])
def test_pages_give_each_article_once_even_when_times_tie(api, order, step, status):
    now = timezone.now()
    articles = [ArticleFactory(scraped_at=now - timedelta(days=n // 3)) for n in range(8)]
    for article in articles:
        AnalysisFactory(article=article)
    expected = [a.title for a in sorted(articles, key=lambda a: (a.scraped_at, a.pk))][::step]
    assert titles(api, f"/api/articles?limit=2&order={order}&status={status}") == expected


def test_pages_hold_still_while_a_program_clears_the_queue(api):
    expected = [article.title for article in ArticleFactory.create_batch(5)][::-1]

    def work():
        AnalysisFactory(article=Article.objects.get(title=waiting.pop(0)))
        ArticleFactory()

    waiting = list(expected)
    assert titles(api, "/api/articles?limit=2&status=awaiting", work) == expected


def test_a_program_that_polls_by_decision_misses_none(api):
    late, undone = ArticleFactory(title="Late"), ArticleFactory(title="Undone")
    first = decisions.give_verdict(undone, api.user, "relevant")
    decisions.give_verdict(undone, api.user, "not_relevant", seen=first.decision)
    dismissal = Revision.objects.latest("pk").step
    pick("Seen")
    address = "/api/articles?order=decided&status=relevant&limit=1"
    since = api.get(address).json()["results"][0]["analysis"]["saved_at"]

    decisions.give_verdict(late, api.user, "relevant")
    undo(dismissal, api.user)
    assert titles(api, f"{address}&decided_since={since}") == ["Seen", "Late", "Undone"]


def test_polling_for_changes_also_finds_an_analysis_that_bears_an_old_date(api):
    poll, found = "/api/articles?order=changed", []
    for new in (None, ("Recent", 0), None, ("Old", 400)):
        if new:
            pick(*new)
        page = api.get(poll).json()
        poll, found = page["poll"], [*found, [article["title"] for article in page["results"]]]
    assert found == [[], ["Recent"], [], ["Old"]]
    assert api.get("/api/articles").json().keys() == {"results", "next"}


@pytest.mark.parametrize(
    "query",
    [
        *("tag=Sea Level", "reviewer=Reviewer", "verdict=relevant", "checked=true"),
        *("decided_until=2100-01-01&checked=yes", "published_since=2026-01-01"),
    ],
)
def test_the_api_and_the_export_take_the_same_filters(api, query):
    pick("Wanted", tags=["sea-level"], published_at=timezone.now())
    AnalysisFactory(model_name="tiny", verdict="not_relevant")
    out = StringIO()
    options = (f"--{pair.replace('_', '-')}" for pair in query.split("&"))
    call_command("export_articles", *options, stdout=out)
    assert (
        titles(api, f"/api/articles?{query}") == [json.loads(out.getvalue())["title"]] == ["Wanted"]
    )


def test_the_likeliest_come_first_and_those_without_a_score_last(api):
    for title, value in (("None", None), ("Low", -1), ("High", 2)):
        article = ArticleFactory(title=title)
        if value:
            Score.objects.create(article=article, scope=WHOLE_QUEUE, value=value)
    expected = ["High", "Low", "None"]
    assert titles(api, "/api/articles?order=likely&limit=2") == expected
    assert [record["title"] for record in exported("likely")] == expected


def test_search_goes_with_the_filters_by_date_or_by_rank(api, monkeypatch):
    tides = TopicFactory(name="Tides")
    ArticleFactory(title="Harbour wall", topic=tides)
    ArticleFactory(title="Notes", content="Seen from the harbour.", topic=tides)
    ArticleFactory(title="Harbour dues")
    ArticleFactory(title="Weather", topic=tides)
    address = "/api/articles?search=harbour&topic=tides&limit=1"
    assert titles(api, f"{address}&order=newest") == ["Notes", "Harbour wall"]
    assert titles(api, address) == ["Harbour wall", "Notes"]
    monkeypatch.setattr(paging, "DEEPEST_RANK", 1)
    assert titles(api, f"{address}&order=best") == ["Harbour wall"]


@pytest.mark.parametrize("order", ["newest", "best"])
@pytest.mark.parametrize("typed", ["c++", '"stray', "AND", "-", "%", "ü*"])
def test_anything_typed_is_a_search(api, typed, order):
    ArticleFactory()
    assert api.get("/api/articles", {"search": typed, "order": order}).status_code == 200


def test_a_list_loads_no_text_and_no_query_for_each_row(api):
    for paper in ArxivMetadataFactory.create_batch(5, article__topic=TopicFactory()):
        AnalysisFactory(article=paper.article, user=api.user)
    api.get("/api/articles")
    with CaptureQueriesContext(connection) as one:
        api.get("/api/articles?limit=1")
    count = len(one)
    with CaptureQueriesContext(connection) as four:
        assert len(api.get("/api/articles?limit=4").json()["results"]) == 4
    assert len(four) == count
    assert not any('"content"' in q["sql"] or '"sections"' in q["sql"] for q in four)


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("search=a%00b", "NUL"),
        ("topic=%00", "NUL"),
        ("topic=None such", "no topic named"),
        ("source=" + "9" * 40, "no source named"),
        ("topics=Tides", "no parameter named “topics”"),
        ("status=done", "not a status"),
        ("since=yesterday", "not a date"),
        ("until=9999-12-31", "not a date"),
        ("limit=0", "limit"),
        ("limit=201", "limit"),
        ("order=best", "needs a search"),
        ("order=best&search=a&cursor=²", "cursor"),
        ("cursor=é", "cursor"),
        ("cursor=abc", "cursor"),
        (f"cursor=00000101000000000000-{uuid4().hex}", "cursor"),
    ],
    ids=lambda value: value[:10],
)
def test_a_bad_parameter_is_named(api, query, named):
    response = api.get(f"/api/articles?{query}")
    assert response.status_code == 422
    assert named in response.json()["detail"]


@pytest.mark.parametrize(("name", "status"), [("0" * 32, 404), ("%00", 422), ("1", 422)])
def test_an_article_that_is_not_there(api, name, status):
    assert api.get(f"/api/articles/{name}").status_code == status
