import pytest

from tests.factories import ArticleFactory
from tests.processing.admin.review.pages import LIST, QUEUE, page


def labels(soup, selector="#menu a"):
    return [link.text for link in soup.select(selector)]


def test_the_queue_is_one_click_from_every_page(reviewer):
    article = f"{LIST}{ArticleFactory().pk}/change/"
    for url in ("/admin/", LIST, article, "/admin/processing/apitoken/", "/admin/password_change/"):
        assert page(reviewer, url).select_one("#menu a")["href"] == QUEUE


def test_the_menu_holds_what_the_user_may_see(editor, reviewer, client):
    assert labels(page(reviewer, "/admin/")) == ["Queue", "Articles", "Briefings", "Topics"]
    assert labels(page(editor, "/admin/"))[3:] == ["Sources", "Topics", "Failures", "Runs"]
    assert not labels(page(client, "/admin/login/"))


@pytest.mark.parametrize(
    ("url", "label"),
    [(QUEUE, "Queue"), (LIST, "Articles"), ("/admin/collection/scrapersetting/add/", "Sources")],
)
def test_the_current_page_is_marked(editor, url, label):
    assert labels(page(editor, url), "#menu [aria-current]") == [label]


def test_the_dashboard_lists_the_remaining_pages(admin_client):
    others = labels(page(admin_client, "/admin/"), "[aria-label=Administration] th a")
    assert "Users" in others
    assert "Sources" not in others
