import pytest

from processing.admin.review import article_list


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(article_list, "PAGE_SIZE", 2)
