import pytest
from django.test import Client

from processing.models import ApiToken
from tests.factories import UserFactory


def client_of(user):
    secret = ApiToken(user=user, name="Sample program").issue()
    client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})
    client.user = user
    return client


@pytest.fixture
def api(db):
    return client_of(UserFactory(group="Reviewers"))


def post(client, article, **body):
    path = f"/api/articles/{article.pk}/analysis"
    return client.post(path, {"verdict": "relevant"} | body, content_type="application/json")
