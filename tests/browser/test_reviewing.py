"""A reviewer's day, in a real browser."""

import pytest
from django.db.models import F
from playwright.sync_api import expect

from processing.admin.review import article_list, rest
from processing.models import Analysis
from processing.models.ranking import WHOLE_QUEUE, Score
from processing.review import decisions
from processing.review.findings import Findings
from tests.browser.reviewing import QUEUE, heading, verdicts
from tests.factories import AnalysisFactory, ArticleFactory, TopicFactory, UserFactory
from tests.processing.admin.review.pages import articles


def test_a_reviewer_clears_the_queue_by_keyboard_then_searches_and_writes(log_in, monkeypatch):
    monkeypatch.setattr(article_list, "PAGE_SIZE", 4)
    first = ArticleFactory(title="Tides", content="The harbour silts up at neap tides.")
    ArticleFactory(title="Tides, again", story=first.story)
    for title in ("Plants", "Trams", "Trains", "Ferries"):
        ArticleFactory(title=title)
    page = log_in("Reviewers")
    page.get_by_role("link", name="Queue", exact=True).click()
    heading(page, "Tides")
    status = page.locator("#last-step")
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    page.keyboard.type("rdd")  # faster than the server answers
    expect(status).to_have_text("Dismissed “Trams”.")
    assert len([url for url in requests if "/static/" not in url]) == 3
    expect(page.get_by_role("link", name="Queue 2")).to_be_visible()

    page.keyboard.press("u")
    expect(page.get_by_role("status").last).to_have_text("Undone: Dismissed “Trams”.")
    expect(status).to_have_text("Dismissed “Plants”.")
    expect(page.get_by_role("link", name="Trams", exact=True)).to_be_focused()
    assert "Trams" not in verdicts()

    page.keyboard.type("jkrd")
    heading(page, "Ferries")
    page.keyboard.press("d")
    heading(page, "The queue is clear")
    assert verdicts() == {
        **dict.fromkeys(["Tides", "Tides, again", "Trams"], "relevant"),
        **dict.fromkeys(["Plants", "Trains", "Ferries"], "not_relevant"),
    }

    AnalysisFactory(tags=["Rivers, tidal"])
    page.get_by_role("link", name="All articles").click()
    heading(page, "Ferries")
    page.keyboard.type('/"neap tides" -ferries\n')
    expect(page.locator(".excerpt mark")).to_have_text("neap tides")
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    heading(page, "Analysis")
    page.keyboard.type("wDredging is due.")
    page.get_by_label("Tags").press_sequentially("ports, riv")
    page.get_by_role("option", name="Rivers, tidal").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".summary")).to_contain_text("Dredging is due.")
    assert Analysis.objects.get(article=first).tags == ["ports", "Rivers, tidal"]


@pytest.mark.slow
def test_keys_on_the_article_page(log_in, site):
    first = ArticleFactory(title="Tides", url=site.url("/tides"))
    ArticleFactory(title="Trams")
    decisions.record_model_analysis(
        ArticleFactory(title="Ferries"), Findings("relevant"), model_name="m"
    )
    page = log_in("Reviewers")
    page.goto(f"/admin/processing/article/{first.pk}/change/?status=awaiting")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    page.keyboard.press("Escape")
    with page.context.expect_page() as original:
        page.keyboard.press("o")
    expect(original.value).to_have_url(first.url)
    for key, title in [("j", "Trams"), ("k", "Tides"), ("d", "Trams"), ("u", "Tides")]:
        page.keyboard.press(key)
        heading(page, title)
    assert verdicts() == {"Ferries": "relevant"}

    page.goto("/admin/processing/article/?status=to_check")
    page.keyboard.press("c")
    heading(page, "Nothing to check")


def test_a_decision_on_the_article_page_is_one_request_and_survives_a_conflict(log_in):
    first, _, third = (ArticleFactory(title=t) for t in ("Tides", "Trams", "Trains"))
    page = log_in("Reviewers")
    page.goto(f"/admin/processing/article/{first.pk}/change/?status=awaiting")
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    for key, title in [("r", "Trams"), ("d", "Trains")]:
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=title)).to_be_focused()
    assert len([url for url in requests if "/static/" not in url]) == 2
    assert str(third.pk) in page.url
    expect(page.locator("#last-step")).to_have_text("Dismissed “Trams”.")

    decisions.give_verdict(third, UserFactory(username="colleague"), "not_relevant")
    page.keyboard.type("wMine.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("colleague has already marked")
    expect(page.get_by_label("Summary")).to_have_value("Mine.")
    page.get_by_role("button", name="Save as relevant").click()
    heading(page, "The queue is clear")
    assert verdicts() == {"Tides": "relevant", "Trams": "not_relevant", "Trains": "relevant"}


@pytest.mark.slow
def test_going_back_after_a_decision_shows_the_article_in_the_address(log_in):
    first, _ = ArticleFactory(title="Tides"), ArticleFactory(title="Trams")
    page = log_in("Reviewers")
    page.goto(f"/admin/processing/article/{first.pk}/change/?status=awaiting")
    page.keyboard.press("r")
    heading(page, "Trams")
    page.evaluate("history.back()")
    heading(page, "Tides")


@pytest.mark.slow
def test_the_mouse_decides_in_place_and_dismisses_a_selection(log_in):
    articles("Tides", "Trams", "Trains", "Ferries")
    page = log_in("Reviewers")
    page.goto(QUEUE)
    page.get_by_role("button", name="Relevant: Tides").click()
    expect(page.locator(".decided")).to_be_visible()
    page.get_by_label("Select Trams").check()
    page.get_by_label("Select Ferries").click(modifiers=["Shift"])
    expect(page.get_by_text("3 selected")).to_be_visible()
    page.get_by_role("button", name="Dismiss unread").click()
    heading(page, "The queue is clear")
    assert verdicts() == {"Tides": "relevant"} | dict.fromkeys(
        ["Trams", "Trains", "Ferries"], "not_relevant"
    )


def test_a_day_ends_with_a_spot_check_of_the_rest(log_in, monkeypatch):
    monkeypatch.setattr(rest, "SAMPLE_SIZE", 2)
    articles(*"ABCDEF")
    page = log_in("Reviewers")
    page.goto(QUEUE)
    page.keyboard.type("je")
    heading(page, "Dismiss the rest")
    page.keyboard.type("rd")
    expect(page.locator("#spot-check")).to_contain_text("found 1 relevant among 2 read")
    page.get_by_role("button", name="Dismiss 2 unread").click()
    expect(page.locator(".row .title")).to_have_text(["A", "B"])
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator(".row")).to_have_count(4)


@pytest.mark.slow
def test_a_ranked_list_holds_still_on_the_way_back_and_is_new_when_opened_again(log_in):
    for value, article in enumerate(articles(*"ABC")):
        Score.objects.create(article=article, scope=WHOLE_QUEUE, value=value)
    page = log_in("Reviewers")
    page.goto(QUEUE)
    page.keyboard.press("Enter")
    heading(page, "Analysis")
    Score.objects.update(value=-F("value"))
    page.go_back()
    expect(page.locator(".row .title")).to_have_text(list("CBA"))
    page.goto(QUEUE)
    expect(page.locator(".row .title")).to_have_text(list("ABC"))


@pytest.mark.slow
def test_compact_rows_put_twelve_on_a_laptops_screen_and_are_remembered(log_in):
    articles(*["A long title " * 12] * 14, topic=TopicFactory())
    page = log_in("Reviewers")
    page.set_viewport_size({"width": 1366, "height": 657})
    page.goto(QUEUE)
    page.keyboard.press("v")
    page.reload()
    twelfth = page.locator(".row").nth(11).bounding_box()
    assert twelfth["y"] + twelfth["height"] <= page.locator(".bar").bounding_box()["y"]
