from django.urls import reverse
from playwright.sync_api import expect

from processing.models import Topic
from processing.ranking.tasks import keep_up
from tests.browser.reviewing import QUEUE
from tests.factories import ArticleFactory, OriginFactory, TopicFactory


def test_decisions_change_the_order_but_not_under_the_reviewer(log_in):
    titles = ["Bees swarm", "Pumps leak", "Old pumps", "New pumps", "A saw", "Wild bees"]
    origin = OriginFactory()
    for title in titles:
        ArticleFactory(title=title, content="", origin=origin)
    page = log_in("Reviewers")
    page.goto(QUEUE)
    shown = page.locator(".row .title")

    page.keyboard.type("rd")
    expect(page.locator("#last-step")).to_have_text("Dismissed “Pumps leak”.")
    keep_up()  # as a worker does
    page.keyboard.press("d")
    expect(page.locator("#last-step")).to_have_text("Dismissed “Old pumps”.")
    expect(shown).to_have_text(titles)

    page.goto(QUEUE)
    expect(shown).to_have_text(["Wild bees", "A saw", "New pumps"])
    expect(page.locator(".row .lifted").first).to_contain_text("bees")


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
