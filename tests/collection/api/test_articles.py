import pytest
from django.contrib.auth.models import Group, Permission

from processing.models import Article
from tests.factories import TopicFactory, UserFactory
from tests.processing.api.conftest import client_of
from tests.samples import page

pytestmark = pytest.mark.django_db


def post(group="Reviewers", **body):
    client = client_of(UserFactory(group=group))
    return client.post("/api/articles", body, content_type="application/json")


def test_an_article_is_created_once_and_answered_as_its_record(site):
    site["/a"], _ = page("Harvest"), TopicFactory(name="Farming")
    first, second = (post(url=site.url("/a"), topic="farming") for _ in range(2))
    assert (first.status_code, second.status_code) == (201, 200)
    assert (first.json()["title"], first.json()["topics"]) == ("Harvest", ["Farming"])
    assert first.json()["id"] == second.json()["id"] == str(Article.objects.get().pk)


def test_given_text_is_stored_with_no_request(site):
    assert post(url=site.url("/a"), title="Harvest", text="It was late.").status_code == 201
    assert Article.objects.get().content == "It was late."
    assert not site.requests


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "404 Not Found"),
        ({"url": "two words"}, "Enter the address"),
        ({"topic": "Unknown"}, "no topic named “Unknown”"),
        ({"topci": "Farming"}, "topci"),
    ],
)
def test_a_refusal_names_its_cause(site, body, cause):
    answer = post(**{"url": site.url("/gone")} | body)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert not Article.objects.exists()


def test_it_takes_a_token_and_the_right_to_add(client, site):
    body = {"url": site.url("/a")}
    assert client.post("/api/articles", body, content_type="application/json").status_code == 401
    Group.objects.get(name="Editors").permissions.remove(
        Permission.objects.get(codename="add_article")
    )
    assert post("Editors", **body).status_code == 403
    assert not site.requests
