import pytest


@pytest.fixture(autouse=True)
def _real_transactions(transactional_db):
    """A run commits as it goes, and its threads have connections of their own."""
