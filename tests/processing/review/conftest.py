from uuid import uuid4

import pytest

from tests.factories import ArticleFactory, UserFactory


@pytest.fixture
def user():
    return UserFactory()


@pytest.fixture
def story():
    return ArticleFactory.create_batch(3, story=uuid4())
