"""Our pages fill the admin's blocks and borrow its styles, which a Django release may change."""

import pytest
from playwright.sync_api import expect

from tests.factories import SourceFactory

pytestmark = pytest.mark.slow
SOURCES = "/admin/collection/scrapersetting/"
TRANSPARENT = "rgba(0, 0, 0, 0)"


def test_breadcrumbs_lead_back_and_look_like_the_admins_own(log_in):
    source = SourceFactory(source="Tides")
    page = log_in("Editors")
    for address, trail in {
        SOURCES: ["Home", "Sources"],
        f"{SOURCES}{source.pk}/change/": ["Home", "Sources", "Tides"],
        f"{SOURCES}import/": ["Home", "Sources", "Import sources"],
        "/admin/processing/briefing/draft/": ["Home", "Briefings", "Draft"],
    }.items():
        page.goto(address)
        expect(page.locator(".breadcrumbs li")).to_have_text(trail)
        expect(page.locator(".breadcrumbs")).not_to_have_css("background-color", TRANSPARENT)


def test_a_sources_state_has_the_pages_whole_width(log_in):
    page = log_in("Editors")
    page.goto(f"{SOURCES}{SourceFactory().pk}/change/")
    state, form = (page.locator(part).bounding_box() for part in (".status", ".form-and-test"))
    assert (state["x"], state["width"]) == (form["x"], form["width"])
