from uuid import uuid4

import pytest

from processing.models import Analysis, Article
from tests.factories import AnalysisFactory, ArticleFactory, UserFactory
from tests.processing.api.conftest import post


def test_an_analysis_is_signed_by_the_user_and_covers_the_story(api):
    article, _ = ArticleFactory.create_batch(2, story=uuid4())
    response = post(api, article, summary="Tides rise.", tags=["sea"])
    assert response.status_code == 201
    assert (response.json()["author"], response.json()["tags"]) == (api.user.username, ["sea"])
    assert Analysis.objects.filter(summary="Tides rise.", user=api.user).count() == 2


def test_a_persons_analysis_is_replaced_only_by_name(api):
    theirs = AnalysisFactory(user=UserFactory(), summary="Theirs")
    clash = post(api, theirs.article, summary="Mine")
    assert (clash.status_code, Analysis.objects.get().summary) == (409, "Theirs")

    post(api, theirs.article, summary="Mine", replaces=clash.json()["current"]["decision"])
    assert Analysis.objects.get().summary == "Mine"


def test_what_was_to_be_replaced_may_have_been_withdrawn(api):
    assert post(api, ArticleFactory(), replaces=str(uuid4())).status_code == 201


def test_a_models_analysis_gives_way(api):
    assert post(api, AnalysisFactory(model_name="tiny").article).json()["to_check"] is False


def test_an_article_that_is_not_there(api):
    assert post(api, Article()).status_code == 404


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"verdict": "perhaps"}, "verdict"),
        ({"summary": "a\0b"}, "NUL"),
        ({"summary": "\ud800"}, "summary"),
        ({"summary": "a" * 20_001}, "summary"),
        ({"summary": None}, "summary"),
        ({"tags": ["\0"]}, "tags"),
        ({"tags": "sea"}, "tags"),
        ({"tags": ["a"] * 101}, "tags"),
        ({"key_points": [float("nan")]}, "key_points"),
        ({"replaces": "it"}, "replaces"),
        ({"summery": "Tides rise."}, "summery"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_saved(api, body, named):
    response = post(api, ArticleFactory(), **body)
    assert (response.status_code, Analysis.objects.count()) == (422, 0)
    assert named in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"7", b"\xff", b"[" * 100_000, b" " * 3_000_000, b'{"\\ud800": 1}'],
    ids=lambda body: repr(body[:4]),
)
def test_a_body_that_is_no_analysis(api, body):
    path = f"/api/articles/{ArticleFactory().pk}/analysis"
    response = api.generic("POST", path, body, content_type="application/json")
    assert response.status_code in (400, 413, 422)
    assert response.json()["detail"]
