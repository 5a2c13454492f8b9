import json
import os
import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from tests.server import Site
from tests.upgrade import sites
from tests.upgrade.installations import (
    RELEASE,
    SERVER,
    Installation,
    every_row,
    postgresql_database,
    records,
    script,
)


@pytest.fixture(scope="session")
def fill():
    """Has the release make its data in an installation. Returns what the team then has."""
    if not RELEASE.exists() and not os.environ.get("CI"):
        pytest.skip("`make test-all` installs the release")
    site = Site()
    sites.serve(site)

    def fill(installation):
        installation.release("migrate")
        secrets = {"SITE": site.url(), "TOKEN": sites.TOKEN, "API_KEY": sites.API_KEY}
        logins = json.loads(installation.release(*script("release_data.py"), **secrets))
        return SimpleNamespace(
            **logins,
            site=site,
            installation=installation,
            articles=records(installation.release("export_articles")),
            sources=json.loads(installation.release("export_sources")),
        )

    yield fill
    site.close()


@pytest.fixture(scope="session")
def released(fill, tmp_path_factory, django_db_blocker):
    """What the release had. Its installation has since been migrated by today's code."""
    with postgresql_database() if SERVER else nullcontext("") as name:
        released = fill(Installation(tmp_path_factory.mktemp("released"), name))
        with django_db_blocker.unblock(), released.installation.connected():
            released.rows = every_row()
        released.installation.today("migrate")
        yield released


@pytest.fixture
def upgraded(released, tmp_path, django_db_blocker):
    """A copy of the upgraded installation, which is also the ORM's database during the test."""
    original = released.installation
    folder = shutil.copytree(original.folder, tmp_path / "data")
    pages = dict(released.site.pages)
    with postgresql_database(original.database) if SERVER else nullcontext("") as name:
        copy = Installation(folder, name)
        with django_db_blocker.unblock(), copy.connected():
            yield copy
    released.site.pages = pages
