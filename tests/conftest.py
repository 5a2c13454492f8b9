import os
import signal
from contextlib import suppress

import pytest
from django.test import Client

from tests import running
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


@pytest.fixture
def launch(transactional_db):
    """Starts manage.py in processes of their own, and kills what is left of them afterwards."""
    started = []

    def start(*arguments, **options):
        started.append(running.launch(*arguments, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError, PermissionError), process:
            os.killpg(process.pid, signal.SIGKILL)
