"""A reviewer's day, in a real browser."""

from playwright.sync_api import expect

from processing.admin import listing
from processing.models import Analysis
from processing.review import decisions
from processing.review.findings import Findings
from tests.factories import ArticleFactory, UserFactory

QUEUE = "/admin/processing/article/?status=awaiting"


def verdicts():
    return dict(Analysis.objects.values_list("article__title", "verdict"))


def heading(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    page.wait_for_load_state()


def test_a_reviewer_clears_the_queue_by_keyboard_then_searches_and_writes(log_in, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 4)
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
    expect(status).to_have_text("Undone: Dismissed “Trams”.")
    expect(page.get_by_role("link", name="Trams", exact=True)).to_be_focused()
    assert "Trams" not in verdicts()

    page.keyboard.type("jkrd")
    heading(page, "Ferries")
    page.keyboard.press("d")
    heading(page, "That was the end of the list")
    page.goto(QUEUE)
    heading(page, "The queue is clear")
    assert verdicts() == {
        **dict.fromkeys(["Tides", "Tides, again", "Trams"], "relevant"),
        **dict.fromkeys(["Plants", "Trains", "Ferries"], "not_relevant"),
    }

    page.get_by_role("link", name="All articles").click()
    heading(page, "Ferries")
    page.keyboard.type('/"neap tides" -ferries\n')
    expect(page.locator(".excerpt mark")).to_have_text("neap tides")
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    heading(page, "Analysis")
    page.keyboard.type("wDredging is due.")
    page.get_by_label("Tags").fill("ports, silt")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".summary")).to_contain_text("Dredging is due.")
    assert Analysis.objects.get(article=first).tags == ["ports", "silt"]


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


def test_going_back_after_a_decision_shows_the_article_in_the_address(log_in):
    first, _ = ArticleFactory(title="Tides"), ArticleFactory(title="Trams")
    page = log_in("Reviewers")
    page.goto(f"/admin/processing/article/{first.pk}/change/?status=awaiting")
    page.keyboard.press("r")
    heading(page, "Trams")
    page.evaluate("history.back()")
    heading(page, "Tides")


def test_the_mouse_decides_in_place_meets_a_conflict_and_dismisses_in_bulk(log_in):
    _, contested, *_ = (ArticleFactory(title=t) for t in ("Tides", "Trams", "Trains", "Ferries"))
    page = log_in("Reviewers")
    page.goto(QUEUE)
    decisions.give_verdict(contested, UserFactory(username="colleague"), "relevant")

    page.get_by_role("button", name="Relevant: Tides").click()
    page.get_by_role("button", name="Dismiss: Trams").click()
    expect(page.locator("#last-step")).to_contain_text("colleague has already marked")

    page.get_by_label("Select all on this page").check()
    page.get_by_label("Action:").select_option("dismiss")
    page.get_by_role("button", name="Go").click()
    heading(page, "The queue is clear")
    assert verdicts() == {
        **dict.fromkeys(["Tides", "Trams"], "relevant"),
        **dict.fromkeys(["Trains", "Ferries"], "not_relevant"),
    }
