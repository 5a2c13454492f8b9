import pytest

from collection.scrapers.context import open_context


@pytest.fixture
def context(db):
    with open_context() as opened:
        yield opened


@pytest.fixture
def web(context):
    return context.web
