import pytest
from django.db import OperationalError, connection
from django.test import Client

from tests.factories import UserFactory

pytestmark = pytest.mark.django_db


def shows(response, status, words):
    is_framed = "gleanery/site.css" in response.text and "Django" not in response.text
    return response.status_code == status and words in response.text and is_framed


def test_a_refusal_says_who_is_logged_in(reviewer):
    assert shows(reviewer.get("/admin/collection/scrapersetting/"), 403, reviewer.user.username)


def test_a_missing_page_a_stale_form_and_an_unknown_host_are_explained(client):
    assert shows(client.get("/nowhere"), 404, "Page not found")
    assert shows(Client(enforce_csrf_checks=True).post("/admin/login/"), 403, "was not saved")
    assert shows(client.get("/admin/", headers={"host": "elsewhere"}), 400, "ALLOWED_HOSTS")


def test_the_page_for_a_server_error_needs_no_database(reviewer):
    def fail(*args):
        raise OperationalError

    reviewer.raise_request_exception = False
    with connection.execute_wrapper(fail):
        assert shows(reviewer.get("/admin/"), 500, "Something went wrong")


def test_the_lock_out_is_explained(client):
    login = {"username": UserFactory().username, "password": "guess"}
    assert shows([client.post("/admin/login/", login) for _ in range(5)][-1], 429, "15 minutes")


def test_the_logged_out_page_has_neither_menu_nor_banner(reviewer):
    page = reviewer.post("/admin/logout/")
    assert shows(page, 200, "Log in again")
    assert 'id="menu"' not in page.text
    assert "No worker" not in page.text
