import pytest

from collection.toolkit import open_toolkit


@pytest.fixture
def toolkit(db):
    with open_toolkit() as opened:
        yield opened


@pytest.fixture
def web(toolkit):
    return toolkit.web
