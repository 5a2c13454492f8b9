import pytest
from playwright.sync_api import expect

from tests.factories import ArticleFactory


@pytest.mark.slow
def test_a_reviewer_makes_a_token_and_tries_it_on_the_api_page(log_in, live_server):
    ArticleFactory(title="Harbour wall")
    page, requested = log_in("Reviewers"), []
    page.on("request", lambda request: requested.append(request.url))

    page.goto("/admin/processing/apitoken/add/")
    page.get_by_label("Name").fill("Sample program")
    page.get_by_role("button", name="Save").click()
    secret = page.locator("#token").inner_text()
    page.get_by_role("link", name="Try the API").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_label("auth-bearer-value").fill(secret)
    page.get_by_label("Apply credentials").click()
    page.get_by_role("button", name="Close").last.click()
    page.get_by_text("List or search articles").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("Harbour wall")
    assert all(url.startswith(live_server.url) for url in requested)


@pytest.mark.slow
def test_the_api_page_has_the_admins_theme(log_in):
    page = log_in("Reviewers")
    page.emulate_media(color_scheme="dark")
    page.goto("/api/docs")
    expect(page.locator("html")).to_contain_class("dark-mode")
    page.goto("/admin/")
    page.get_by_role("button", name="Toggle theme").click()
    page.goto("/api/docs")
    expect(page.locator("html")).not_to_contain_class("dark-mode")
