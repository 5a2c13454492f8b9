import pytest
from django.test import Client

from tests.factories import UserFactory
from tests.server import Site


@pytest.fixture
def new_site():
    """Starts another loopback server. Each has its own port, and so counts as its own host."""
    sites = []

    def start():
        sites.append(Site())
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


def _client_in(group):
    client = Client()
    client.user = UserFactory(group=group)
    client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def editor(db):
    """A client logged in as `editor.user`, who is in the Editors group and no other."""
    return _client_in("Editors")


@pytest.fixture
def reviewer(db):
    """A client logged in as `reviewer.user`, who is in the Reviewers group and no other."""
    return _client_in("Reviewers")
