import os

import pytest

from collection.extraction.results import Entry, ExtractedPage
from collection.models import ScraperSetting
from collection.scrapers import rendering
from collection.web.browser.installation import browser_problem
from collection.web.client import PAGE


@pytest.fixture(autouse=True)
def _browser_is_installed():
    if problem := browser_problem():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)


@pytest.fixture
def impatient(monkeypatch):
    """For pages that are meant to show nothing."""
    monkeypatch.setattr(rendering, "PATIENCE", 0.3)


@pytest.fixture
def render(context):
    """The article at an address, as the browser shows it."""

    def article(url, source=None):
        source = source or ScraperSetting(url=url)
        download = context.web.get(url, PAGE, source.secrets)
        empty = ExtractedPage("", has_article=False)
        return rendering.render_article(context, source, download, empty, Entry(url, ""))[1]

    return article
