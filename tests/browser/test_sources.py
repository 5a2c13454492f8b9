import pytest
from playwright.sync_api import expect

from collection.models import ScraperSetting
from collection.tasks import collect_due
from tests.collection.sources.preview.blogs import (
    POSTS,
    publish_app,
    publish_article,
    publish_blog,
    redesign,
)
from tests.factories import SourceFactory, TopicFactory
from tests.running import run, titles
from tests.samples import page as article_page
from tests.samples import publish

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


@pytest.mark.slow
def test_an_editor_mends_a_selector_with_one_click(log_in, site):
    broken_blog(site)
    page = log_in("Editors")
    page.goto(SOURCES)
    expect(page.locator("#result_list")).to_contain_text("No links found")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#result_list")).to_contain_text("Queued")
    collect_due()
    expect(page.locator("#result_list")).to_contain_text("Healthy")


@pytest.mark.slow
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


def test_collect_now_saves_what_was_just_tested(log_in, site):
    source = SourceFactory(url=publish(site, "oats", "sponsored"))
    page = log_in("Editors")
    page.goto(f"{SOURCES}{source.pk}/change/")
    page.get_by_label("Its own keywords").check()
    page.locator("#id_keywords").fill("-sponsored")
    expect(page.get_by_text("Your changes are saved first.")).to_be_visible()
    page.get_by_role("button", name="Collect now").click()
    expect(page.get_by_text("Queued 1 source")).to_be_visible()
    expect(page.get_by_text("Your changes are saved first.")).to_be_hidden()
    collect_due()
    assert titles() == ["Post oats"]


@pytest.mark.slow
def test_a_form_left_open_keeps_a_colleagues_changes_and_offers_its_selectors(log_in, site):
    source = SourceFactory(url=publish(site, "a"), prompt_override="One\nTwo")
    run()
    page = log_in("Editors")
    page.goto(f"{SOURCES}{source.pk}/change/")
    meanwhile = {"enabled": False, "topic": TopicFactory(), "prompt_override": "Other"}
    ScraperSetting.objects.update(**meanwhile)
    page.get_by_role("heading", name="Each article's page").click()
    page.get_by_label("Title:").fill("h1")
    page.get_by_role("button", name="Test").click()
    expect(page.locator(".sample")).to_contain_text("Stored already")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("link", name="Apply them to the 1 article")).to_be_visible()
    assert ScraperSetting.objects.get(**meanwhile).selectors == {"title": "h1"}


@pytest.mark.slow
def test_the_full_form_keeps_name_and_topic_and_back_posts_nothing_again(log_in, site):
    topic = TopicFactory()
    page = log_in("Editors")
    page.goto(f"{SOURCES}add/")
    page.get_by_label("Address").fill(publish(site, "a"))
    page.keyboard.press("Enter")
    page.get_by_label("Name").fill("Mine")
    page.get_by_label("Topic").select_option(label=topic.name)
    page.get_by_role("button", name="Adjust it").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Added “Mine”")).to_be_visible()
    assert ScraperSetting.objects.get().topic == topic
    page.wait_for_load_state()  # or Playwright takes this page's `replaceState` for the step back
    page.go_back()
    expect(page.get_by_label("Name:")).to_have_value("Mine")
    page.go_back()
    expect(page.get_by_role("button", name="Look it up")).to_be_visible()
    assert len(site.hits("/feed")) == 1


def test_a_reviewer_adds_an_article_from_the_list(log_in, site):
    site["/a"] = article_page("Harvest")
    page = log_in("Reviewers")
    page.goto("/admin/processing/article/")
    page.get_by_role("link", name="Add an article").first.click()
    page.get_by_label("Address").fill(site.url("/a"))
    page.get_by_role("button", name="Add the article").dblclick()
    expect(page.get_by_role("heading", name="Harvest").first).to_be_visible()
    assert len(site.hits("/a")) == 1


@pytest.mark.slow
def test_a_blog_built_by_javascript_is_added_with_one_more_click(log_in, site):
    page = log_in("Editors")
    page.goto(f"{SOURCES}add/")
    page.get_by_label("Address").fill(publish_app(site))
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Read the page with a browser").click()
    page.get_by_role("button", name="Add this source").click()
    page.get_by_role("button", name="Test").click()
    expect(page.locator("#trial-results")).to_contain_text("5 entries")
    collect_due()
    assert titles() == sorted(POSTS.values())


@pytest.mark.slow
def test_a_pasted_article_leads_to_its_site(log_in, site):
    publish_blog(site)
    page = log_in("Editors")
    page.get_by_label("A feed, a site").fill(publish_article(site))
    page.keyboard.press("Enter")
    expect(page.get_by_text("This is a single article")).to_be_visible()
    page.get_by_role("button", name="Look up http").click()
    page.get_by_role("button", name="Add this source").dblclick()
    expect(page.get_by_text("Added “Field Notes”")).to_be_visible()
    assert ScraperSetting.objects.get().url == site.url("/")


@pytest.mark.slow
def test_a_runs_failures_lead_to_a_post_that_is_resolved_and_then_retried(log_in, site):
    SourceFactory(source_type="blog", url=publish_blog(site), selectors={"links": "h2 a"})
    mill = site.pages.pop("/posts/mill")
    run()
    site["/posts/mill"] = mill
    page = log_in("Editors")
    page.get_by_role("link", name="With failures").click()
    for action, answer in [("Resolve", "marked as resolved"), ("Retry", "will be tried again")]:
        page.locator(".action-select").check()
        page.get_by_label("Action:").select_option(label=action)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator(".messagelist")).to_contain_text(answer)
    collect_due()
    assert POSTS["mill"] in titles()
