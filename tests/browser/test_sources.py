from playwright.sync_api import expect

from collection.models import ScraperSetting
from collection.tasks import collect_due
from tests.collection.sources.preview.blogs import POSTS, publish_blog, redesign
from tests.factories import SourceFactory
from tests.running import run, titles

SOURCES = "/admin/collection/scrapersetting/"


def broken_blog(site):
    url = publish_blog(site)
    source = SourceFactory(source_type="blog", url=url, selectors={"links": "article.post h2 a"})
    run()
    redesign(site)
    assert run() == {"failed": 1}
    return source


def test_an_editor_adds_a_blog_from_its_address_alone(log_in, site):
    page = log_in("Editors")
    page.goto(SOURCES)
    page.get_by_role("link", name="Add source").click()
    page.get_by_label("Address").fill(publish_blog(site).removeprefix("http://"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=POSTS["barley"])).to_be_visible()
    assert not ScraperSetting.objects.exists()

    page.get_by_role("button", name="Add this source").click()
    expect(page.locator("#source-status")).to_contain_text("Queued")
    collect_due()
    expect(page.locator("#source-status")).to_contain_text("Healthy")  # with no reload
    assert titles() == sorted(POSTS.values())


def test_an_editor_mends_a_selector_with_one_click(log_in, site):
    broken_blog(site)
    page = log_in("Editors")
    page.goto(SOURCES)
    expect(page.locator("#result_list")).to_contain_text("No links found")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#result_list")).to_contain_text("Queued")
    collect_due()
    expect(page.locator("#result_list")).to_contain_text("Healthy")


def test_an_editor_mends_a_selector_by_testing_it(log_in, site):
    source = broken_blog(site)
    page = log_in("Editors")
    page.goto(f"{SOURCES}{source.pk}/change/")
    results = page.locator("#trial-results")
    page.get_by_role("button", name="Test").click()
    expect(results).to_contain_text("matches nothing on the page")

    page.get_by_label("Its own keywords").check()
    page.locator("#id_keywords").fill("-sponsored")
    results.get_by_role("button", name="Use").first.click()
    expect(results).to_contain_text("4 kept, 1 dropped")
    expect(results.locator("mark").first).to_have_text("Sponsored")

    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text("Queued")
    collect_due()
    source.refresh_from_db()
    assert (source.last_error, source.keywords) == ("", ["-sponsored"])


def test_the_form_shows_only_the_fields_that_suit_the_type(log_in):
    page = log_in("Editors")
    page.goto(f"{SOURCES}add/?source_type=rss")
    own_field = {"Feed": "Fetch full text", "Blog": "Links:", "arXiv": "ArXiv query:"}
    for chosen in own_field:
        page.get_by_label("Type:").select_option(label=chosen)
        for kind, label in own_field.items():
            expect(page.get_by_label(label)).to_be_visible(visible=kind == chosen)
