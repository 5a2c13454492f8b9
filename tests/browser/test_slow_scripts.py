"""On a slow network a page shows before its script arrives. No click may be lost meanwhile."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.processing.delivery.deciding import pick

pytestmark = pytest.mark.slow
BRIEFINGS = "/admin/processing/briefing/"


@contextmanager
def without_script(page, address, script):
    held = []
    page.route(f"**/{script}", lambda route: held.append(route))
    page.goto(address, wait_until="commit")
    page.wait_for_function("() => document.readyState !== 'loading'")
    for _ in range(300):  # Playwright calls the handler only while it waits
        if not held:
            page.wait_for_timeout(100)
    yield
    held[0].continue_()


@pytest.mark.parametrize(
    ("address", "script", "controls"),
    [
        ("/admin/collection/scrapersetting/add/?source_type=rss", "sources.js", ["#test"]),
        (f"{BRIEFINGS}draft/", "briefing-draft.js", ["#since", "#issue"]),
        (f"{BRIEFINGS}draft/preview/", "briefing-page.js", ["#print", "#copy"]),
    ],
)
def test_a_control_is_off_until_it_can_act(log_in, address, script, controls):
    page = log_in("Reviewers" if address.startswith(BRIEFINGS) else "Editors")
    with without_script(page, address, script):
        for control in controls:
            expect(page.locator(control)).to_be_disabled()
    for control in controls:
        expect(page.locator(control)).to_be_enabled()


def test_a_drafts_items_take_no_click_until_it_can_be_saved(log_in):
    pick("Tides")
    page = log_in("Reviewers")
    with without_script(page, f"{BRIEFINGS}draft/", "briefing-draft.js"):
        expect(page.locator("#items")).to_have_js_property("inert", True)
    page.get_by_role("button", name="Drop").click()
    expect(page.locator(".aside li")).to_have_count(1)
