from django.urls import reverse
from playwright.sync_api import expect

from processing.models import Topic
from tests.factories import ArticleFactory, TopicFactory


def test_a_form_left_open_previews_its_search_and_saves_only_what_was_changed(log_in):
    topic = TopicFactory(description="Grain\nand seed", keywords=["oats", "rye"])
    ArticleFactory(title="Oats in March")
    page = log_in("Editors")
    page.goto(reverse("admin:processing_topic_change", args=[topic.pk]))
    Topic.objects.update(description="A colleague's", keywords=["wheat"])

    page.get_by_label("Search:").fill("!")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errorlist")).to_contain_text("no word")
    page.get_by_label("Search:").fill("oats")
    expect(page.locator("#matches")).to_contain_text("Oats in March")
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()

    topic.refresh_from_db()
    assert (topic.search, topic.description, topic.keywords) == ("oats", "A colleague's", ["wheat"])
