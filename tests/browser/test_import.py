import pytest
from playwright.sync_api import expect

from collection.models import Run, ScraperSetting

OPML = b"""<opml version="2.0"><body><outline text="Farm">
  <outline text="Notes" xmlUrl="https://a.example/feed?x=1&y=2"/>
  <outline text="Notes" xmlUrl="https://b.example/feed"/>
</outline><outline text="A reminder"/></body></opml>"""


def test_an_editor_imports_an_opml_file(log_in):
    page = log_in("Editors")
    page.get_by_role("link", name="Import your sources").click()
    file = {"name": "feeds.opml", "mimeType": "text/x-opml", "buffer": OPML}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("The name “Notes” is taken.")).to_be_visible()
    assert not ScraperSetting.objects.exists()

    page.get_by_role("button", name="Import").dblclick()
    expect(page.get_by_text("2 created, 0 updated, 1 skipped")).to_have_count(1)
    assert set(ScraperSetting.objects.values_list("source", "url", "topic__name")) == {
        ("Notes", "https://a.example/feed?x=1&y=2", "Farm"),
        ("Notes (2)", "https://b.example/feed", "Farm"),
    }


@pytest.mark.slow
def test_a_runs_counts_rise_without_a_reload(log_in):
    Run.objects.create(trigger="worker", new=1)
    page = log_in("Editors")
    page.get_by_role("link", name="All runs").click()
    expect(page.locator(".field-new")).to_have_text("1")
    Run.objects.update(new=25)
    expect(page.locator(".field-new")).to_have_text("25")
