import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.factories import PASSWORD, UserFactory

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    expect.set_options(timeout=30_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop running
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def log_in(browser, live_server, transactional_db):
    """Opens a page as `page.user`, of one group. A script error or CSP breach fails the test."""
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(group):
        contexts.append(browser.new_context(base_url=live_server.url))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", note_breach)
        page = contexts[-1].new_page()
        page.goto("/admin/")
        page.user = UserFactory(group=group)
        page.get_by_label("Username").fill(page.user.username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.locator("#user-tools").wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
