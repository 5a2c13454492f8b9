from playwright.sync_api import expect

from processing.models import Analysis

QUEUE = "/admin/processing/article/?status=awaiting"


def verdicts():
    return dict(Analysis.objects.values_list("article__title", "verdict"))


def heading(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    page.wait_for_load_state()


def current(page, title):
    expect(page.locator(".row.current .title")).to_have_text(title)
